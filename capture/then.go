package capture

// Then passes each of a source's frames to a step, which may change it.
func Then(source Source, step func(*Frame)) Source { return then{source, step} }

type then struct {
	Source
	step func(*Frame)
}

func (t then) Read(frame *Frame) error {
	err := t.Source.Read(frame)
	if err == nil {
		t.step(frame)
	}
	return err
}
