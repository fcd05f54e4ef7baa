package onnx

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is a protobuf message whose fields are kept as they came.
type message []field

type field struct {
	number protowire.Number
	kind   protowire.Type
	// value is without its length.
	value []byte
}

var errMalformed = errors.New("it is no ONNX model")

func parse(data []byte) (m message, err error) {
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return nil, errMalformed
		}
		value := data[protowire.SizeTag(number):size]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		m, data = append(m, field{number, kind, value}), data[size:]
	}
	return m, nil
}

func (m message) encode() []byte {
	size := 0
	for _, f := range m {
		size += protowire.SizeTag(f.number) + protowire.SizeBytes(len(f.value))
	}
	data := make([]byte, 0, size) // growing would leave several copies of the weights behind
	for _, f := range m {
		if data = protowire.AppendTag(data, f.number, f.kind); f.kind == protowire.BytesType {
			data = protowire.AppendVarint(data, uint64(len(f.value)))
		}
		data = append(data, f.value...)
	}
	return data
}

// all returns the values of a repeated field.
func (m message) all(number protowire.Number) (values [][]byte) {
	for _, f := range m {
		if f.number == number {
			values = append(values, f.value)
		}
	}
	return values
}

func (m message) bytes(number protowire.Number) []byte {
	if values := m.all(number); len(values) > 0 {
		return values[len(values)-1]
	}
	return nil
}

func (m message) text(number protowire.Number) string { return string(m.bytes(number)) }

// ints returns a repeated number, packed or not.
func (m message) ints(number protowire.Number) (values []int) {
	for rest := slices.Concat(m.all(number)...); len(rest) > 0; {
		value, size := protowire.ConsumeVarint(rest)
		if size < 0 {
			return nil
		}
		values, rest = append(values, int(value)), rest[size:]
	}
	return values
}

func (m message) int(number protowire.Number) int {
	value, _ := protowire.ConsumeVarint(m.bytes(number))
	return int(value)
}

// messages parses a repeated field. A malformed one is empty.
func (m message) messages(number protowire.Number) (all []message) {
	for _, value := range m.all(number) {
		parsed, _ := parse(value)
		all = append(all, parsed)
	}
	return all
}

func (m message) without(numbers ...protowire.Number) message {
	return slices.DeleteFunc(slices.Clone(m), func(f field) bool { return slices.Contains(numbers, f.number) })
}

func bytesField(number protowire.Number, value []byte) field {
	return field{number, protowire.BytesType, value}
}

func intField(number protowire.Number, value int) field {
	return field{number, protowire.VarintType, protowire.AppendVarint(nil, uint64(value))}
}
