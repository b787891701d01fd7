package classifier

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/sparsekernel"
)

// A saved Online is onlineMagic, a version byte, a savedOnline as a gob, and the
// CRC-32 of all that.
const (
	onlineMagic   = "\x89DOCCLS-ONLINE\n"
	onlineVersion = 1
)

// ErrOtherKernel says that a saved Online does not get from its inputs the
// kernel values that it had.
var ErrOtherKernel = errors.New("the kernel is not the one that the perceptron learned with, or its inputs have unexported fields")

// The names of these types' fields are part of the format.
type (
	savedOnline[T any] struct {
		Budget      int
		Steps, Edge float64
		Classes     []savedClass
		Inputs      []savedInput[T]
	}
	savedClass struct {
		Label               string
		Start, Bias, Offset float64
	}
	savedInput[T any] struct {
		X       T
		Step    float64
		Updates []savedUpdate
		// Witness is the input's kernel value with itself and with the one before.
		Witness [2]float64
	}
	savedUpdate struct {
		Class int
		Sign  float64
	}
)

// WriteTo writes all that the perceptron has learned, for [ResumeOnline]. That
// includes the inputs that it stores, as [encoding/gob] encodes them.
func (o *Online[T]) WriteTo(w io.Writer) (int64, error) {
	saved, err := o.snapshot()
	if err != nil {
		return 0, err
	}
	b := bytes.NewBufferString(onlineMagic)
	b.WriteByte(onlineVersion)
	if err := gob.NewEncoder(b).Encode(saved); err != nil {
		return 0, fmt.Errorf("the perceptron's inputs cannot be saved: %w", err)
	}
	n, err := w.Write(binary.LittleEndian.AppendUint32(b.Bytes(), crc32.ChecksumIEEE(b.Bytes())))
	return int64(n), err
}

// Save is WriteTo for a file. If that fails or is interrupted, an earlier file
// at the path is still whole.
func (o *Online[T]) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := o.WriteTo(w)
		return err
	})
}

func (o *Online[T]) snapshot() (savedOnline[T], error) {
	if !o.made {
		return savedOnline[T]{}, errEmptyOnline
	}
	o.mu.RLock()
	defer o.mu.RUnlock()
	saved := savedOnline[T]{Budget: o.budget, Steps: o.steps, Edge: o.edge}
	for i, c := range o.classes {
		saved.Classes = append(saved.Classes, savedClass{o.labels[i], c.start, c.bias, c.offset})
	}
	for i, s := range o.stored {
		witness, err := o.witness(i)
		if err != nil {
			return savedOnline[T]{}, err
		}
		input := savedInput[T]{X: s.x, Step: s.step, Witness: witness}
		for _, u := range s.updates {
			input.Updates = append(input.Updates, savedUpdate{u.class, u.Now})
		}
		saved.Inputs = append(saved.Inputs, input)
	}
	return saved, nil
}

func (o *Online[T]) witness(i int) (values [2]float64, err error) {
	for back := range values {
		other := o.stored[max(0, i-back)].point
		values[back], err = o.kernel.Kernel().Pair(context.Background(), other, o.stored[i].point)
		if err != nil {
			return values, err
		}
	}
	return values, nil
}

// ResumeOnline reads what [Online.WriteTo] wrote, and returns a perceptron that
// goes on as that one would have. A kernel is code and is not saved, so k must be
// the same again, or the error is [ErrOtherKernel].
func ResumeOnline[T any](k sparsekernel.Kernel[T], r io.Reader) (*Online[T], error) {
	if k == nil {
		return nil, fitted.ErrNoKernel
	}
	saved, err := readOnline[T](r)
	if err != nil {
		return nil, err
	}
	o, err := NewOnline(k, saved.Budget)
	if err != nil {
		return nil, err
	}
	o.steps, o.edge = saved.Steps, saved.Edge
	for _, c := range saved.Classes {
		o.labels, o.classes = append(o.labels, c.Label), append(o.classes, onlineClass{c.Start, c.Bias, c.Offset})
	}
	for _, input := range saved.Inputs {
		if err := o.restore(input); err != nil {
			return nil, err
		}
	}
	return o, nil
}

func (o *Online[T]) restore(input savedInput[T]) error {
	point, err := o.kernel.Point(context.Background(), input.X)
	if err != nil {
		return err
	}
	s := storedInput[T]{x: input.X, point: point, step: input.Step}
	for _, saved := range input.Updates {
		if saved.Class < 0 || saved.Class >= len(o.classes) {
			return fmt.Errorf("%w: it refers to a class that it lacks", ErrDamaged)
		}
		u := onlineUpdate{class: saved.Class}
		u.Update(saved.Sign, input.Step)
		s.updates = append(s.updates, u)
	}
	o.stored = append(o.stored, s)
	witness, err := o.witness(len(o.stored) - 1)
	if err != nil {
		return err
	}
	// Another processor may round a kernel's values differently.
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(math.Abs(b), math.Abs(input.Witness[0])) }
	if !slices.EqualFunc(witness[:], input.Witness[:], near) {
		return ErrOtherKernel
	}
	return nil
}

func readOnline[T any](r io.Reader) (saved savedOnline[T], err error) {
	const head = len(onlineMagic) + 1
	b, err := io.ReadAll(io.LimitReader(r, int64(head)))
	switch {
	case err != nil:
		return saved, err
	case len(b) < head || !bytes.HasPrefix(b, []byte(onlineMagic)):
		return saved, fmt.Errorf("%w that an Online saved", ErrNotModel)
	case b[head-1] > onlineVersion:
		return saved, fmt.Errorf("the perceptron has format version %d: %w", b[head-1], ErrNewerRelease)
	}
	rest, err := io.ReadAll(r)
	if err != nil {
		return saved, err
	}
	b = append(b, rest...)
	end := len(b) - crc32.Size
	if end < head || crc32.ChecksumIEEE(b[:end]) != binary.LittleEndian.Uint32(b[end:]) {
		return saved, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	if err := gob.NewDecoder(bytes.NewReader(b[head:end])).Decode(&saved); err != nil {
		return saved, fmt.Errorf("the perceptron was saved with inputs of another type: %w", err)
	}
	return saved, nil
}
