package encoder

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/encoder/matrix"
)

// A tensor is an entry of a safetensors file's header.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // from the end of the header

	file *checkedFile
	data int64 // where the header ends
}

type tensors map[string]tensor

// readTensors reads the header: its length in 8 bytes, then JSON.
func readTensors(file *checkedFile) (tensors, error) {
	const mostHeaderBytes = 16 << 20
	var buffer []byte
	start, err := file.read(0, min(8, file.size), &buffer)
	if err != nil {
		return nil, err
	}
	if len(start) < 8 || binary.LittleEndian.Uint64(start) > uint64(min(file.size-8, mostHeaderBytes)) {
		return nil, errors.New("its header is damaged, or it is not a safetensors file")
	}
	length := int64(binary.LittleEndian.Uint64(start))
	header, err := file.read(8, length, &buffer)
	if err != nil {
		return nil, err
	}
	var all tensors
	if err := json.Unmarshal(header, &all); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	for name, t := range all {
		t.file, t.data = file, 8+length
		if t.Offsets[0] < 0 || t.Offsets[1] < t.Offsets[0] || t.Offsets[1] > file.size-t.data {
			return nil, errors.New("it is cut short or its header is damaged: a tensor lies outside it")
		}
		all[name] = t
	}
	return all, nil
}

// find returns a tensor that can be read as having that shape.
func (all tensors) find(name string, shape ...int) (tensor, error) {
	t, ok := all[name]
	if !ok {
		t, ok = all["bert."+name] // as a model with a head saves it
	}
	switch rows, cols := t.size(); {
	case !ok:
		return t, fmt.Errorf("it lacks the tensor %s", name)
	case t.width() == 0:
		return t, unsupported("type of weight", t.Type, "F32, F16 and BF16")
	case !slices.Equal(t.Shape, shape):
		return t, fmt.Errorf("%s has the shape %v, where %s makes it %v", name, t.Shape, configFile, shape)
	case int64(rows)*int64(cols)*t.width() != t.Offsets[1]-t.Offsets[0]:
		return t, fmt.Errorf("its header is damaged: the bytes of %s do not fit its shape", name)
	}
	return t, nil
}

// size takes a vector for one row.
func (t tensor) size() (rows, cols int) {
	shape := append([]int{1, 1}, t.Shape...)
	return shape[len(shape)-2], shape[len(shape)-1]
}

// width returns the bytes in a value, or 0.
func (t tensor) width() int64 {
	switch t.Type {
	case "F32":
		return 4
	case "F16", "BF16":
		return 2
	}
	return 0
}

// read fills m with the rows from the first on.
func (t tensor) read(m *matrix.Matrix, first int, buffer *[]byte) error {
	rowBytes := int64(len(m.Row(0))) * t.width()
	data, err := t.file.read(t.data+t.Offsets[0]+int64(first)*rowBytes, int64(m.Rows())*rowBytes, buffer)
	if err != nil {
		return err
	}
	for i := range m.Rows() {
		row, bytes := m.Row(i), data[int64(i)*rowBytes:]
		switch t.Type {
		case "F32":
			for j := range row {
				row[j] = math.Float32frombits(binary.LittleEndian.Uint32(bytes[4*j : 4*j+4]))
			}
		case "BF16":
			for j := range row {
				row[j] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(bytes[2*j:])) << 16)
			}
		case "F16":
			for j := range row {
				row[j] = fromHalf(binary.LittleEndian.Uint16(bytes[2*j:]))
			}
		}
	}
	return nil
}

// fromHalf moves the bits to their places in a float32, and makes up the difference of the exponents' biases.
func fromHalf(h uint16) float32 {
	bits := uint32(h&0x8000)<<16 | uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 { // infinite, or not a number
		bits |= 0x7f800000
	}
	return math.Float32frombits(bits) * 0x1p112
}
