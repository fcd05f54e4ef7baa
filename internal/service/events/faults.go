package events

import (
	"errors"
	"slices"

	"mien/api"
)

// Report publishes a fault once.
func (b *Bus) Report(fault error) { b.Publish(api.Event{Kind: api.Faulted, Text: fault.Error()}) }

// SetFault keeps what is wrong with a subject, until it is set to nil. It reports each new fault once, and its end.
func (b *Bus) SetFault(subject string, fault error) {
	if fault == nil {
		if _, was := b.faults.LoadAndDelete(subject); was {
			b.Publish(api.Event{Kind: api.Recovered, Text: subject})
		}
		return
	}
	text := subject + ": " + fault.Error()
	if was, _ := b.faults.Swap(subject, text); was != text {
		b.Report(errors.New(text))
	}
}

// Fault returns a subject's, or "".
func (b *Bus) Fault(subject string) string {
	text, _ := b.faults.Load(subject)
	fault, _ := text.(string)
	return fault
}

// Faults lists those that are set.
func (b *Bus) Faults() (faults []string) {
	for _, text := range b.faults.Range {
		faults = append(faults, text.(string))
	}
	slices.Sort(faults)
	return faults
}
