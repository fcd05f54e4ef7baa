package lab

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"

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

// npyHeader is what NumPy writes before a float32 matrix or vector. The one
// library for the format panics on a file that is cut short.
var npyHeader = regexp.MustCompile(`(?s)^.NUMPY.{3,6}?\{'descr': '<f4', 'fortran_order': (True|False), 'shape': \((?:([1-9]\d{0,8}), )?([1-9]\d{0,8}),?\),? ?\} *\n`)

func parseMatrix(data []byte) (m vec.Matrix, err error) {
	header := npyHeader.FindSubmatch(data[:min(len(data), 1024)])
	if header == nil {
		return m, errors.New("it is not a .npy file of a float32 matrix")
	}
	rows, _ := strconv.Atoi(cmp.Or(string(header[2]), "1"))
	cols, _ := strconv.Atoi(string(header[3]))
	values := data[len(header[0]):]
	if rows > len(values)/4/cols {
		return m, errors.New("it is cut short")
	}
	m = vec.NewMatrix(rows, cols)
	if _, err := binary.Decode(values, binary.LittleEndian, m.Data); err != nil {
		return m, err
	}
	if !vec.Finite(m.Data) {
		return m, errors.New("it holds values that are not finite")
	}
	if string(header[1]) == "True" {
		m = vec.Matrix{Rows: m.Cols, Cols: m.Rows, Data: m.Data}.Transposed()
	}
	return m, nil
}

// WriteMatrix writes a .npy file.
func WriteMatrix(path string, m vec.Matrix) error {
	const preamble, headerSize = "\x93NUMPY\x01\x00\x76\x00", 0x76
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", m.Rows, m.Cols)
	data, err := binary.Append(fmt.Appendf(nil, "%s%-*s\n", preamble, headerSize-1, header), binary.LittleEndian, m.Data)
	return errors.Join(err, os.WriteFile(path, data, 0o644))
}
