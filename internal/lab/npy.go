package lab

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"codeberg.org/sbinet/npyio/npy"

	"mien/solver/vec"
)

// ReadMatrix reads a float32 matrix, or a single vector, from a .npy file.
func ReadMatrix(path string) (vec.Matrix, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return vec.Matrix{}, err
	}
	m, err := parseMatrix(data)
	if err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func parseMatrix(data []byte) (m vec.Matrix, err error) {
	rest := bytes.NewReader(data)
	reader, err := npy.NewReader(rest)
	if err != nil {
		return m, fmt.Errorf("not a .npy file: %w", err)
	}
	descr := reader.Header.Descr
	if len(descr.Shape) == 1 {
		descr.Shape = []int{1, descr.Shape[0]}
	}
	if descr.Type != "<f4" || len(descr.Shape) != 2 || min(descr.Shape[0], descr.Shape[1]) < 1 {
		return m, fmt.Errorf("it holds %s of shape %v, not a float32 matrix", descr.Type, descr.Shape)
	}
	if descr.Shape[0] > rest.Len()/4/descr.Shape[1] {
		return m, errors.New("it is cut short")
	}
	m = vec.NewMatrix(descr.Shape[0], descr.Shape[1])
	if err := binary.Read(rest, binary.LittleEndian, m.Data); err != nil {
		return m, err
	}
	if !vec.Finite(m.Data) {
		return m, errors.New("it holds values that are not finite")
	}
	if descr.Fortran {
		m = vec.Matrix{Rows: m.Cols, Cols: m.Rows, Data: m.Data}.Transposed()
	}
	return m, nil
}

// WriteMatrix writes a .npy file. The library writes matrices only as float64.
func WriteMatrix(path string, m vec.Matrix) error {
	const preamble, headerSize = "\x93NUMPY\x01\x00\x76\x00", 0x76
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", m.Rows, m.Cols)
	data, err := binary.Append(fmt.Appendf(nil, "%s%-*s\n", preamble, headerSize-1, header), binary.LittleEndian, m.Data)
	return errors.Join(err, os.WriteFile(path, data, 0o644))
}
