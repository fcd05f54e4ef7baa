package files

import (
	"encoding/json"
	"fmt"
)

const maxJSONSize = 256 << 20

// ReadJSON reads an object whose field "format" must be the given one, or an earlier one.
func ReadJSON(path string, format int, value any) error {
	data, err := Read(path, maxJSONSize)
	if err != nil {
		return err
	}
	var head struct{ Format int }
	if err = json.Unmarshal(data, &head); err == nil && (head.Format < 1 || head.Format > format) {
		err = fmt.Errorf("it has format %d, and this mien reads format %d", head.Format, format)
	} else if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return nil
}

// WriteJSON is Write for a value.
func WriteJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Write(path, data)
}
