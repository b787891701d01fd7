package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// check refuses values that contradict each other.
func (f *File) check() error {
	if f.Validation.Folds != 0 && f.Validation.HoldOut != 0 {
		return f.Errorf("validation.holdout", "give folds or holdout, not both")
	}
	for i, d := range f.Data {
		if err := f.checkData(fmt.Sprintf("data[%d]", i), d); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) checkData(key string, d Data) error {
	switch {
	case d.Demo && len(d.Train)+len(d.Validation)+len(d.Test) > 0:
		return f.Errorf(key+".demo", "the embedded corpus has its own train and test; remove either")
	case !d.Demo && len(d.Train) == 0:
		return f.Errorf(key, `no training data; give "train" a path, or set "demo" to true`)
	case d.TestShare != 0 && (d.Demo || len(d.Test) > 0):
		return f.Errorf(key+".test_share", "this data set already has a test split")
	}
	for field := range reflect.TypeFor[Data]().Fields() {
		if f.written[key+"."+keyOf(field)] != "" && f.written[cmp.Or(field.Tag.Get("listOf"), keyOf(field))] != "" {
			return f.Errorf(key+"."+keyOf(field), "the top of the file gives this for all data; remove either")
		}
	}
	for i, path := range d.Test {
		if slices.Contains(d.Train, path) {
			return f.Errorf(fmt.Sprintf("%s.test[%d]", key, i), `%q is training data too; use "test_share" to set a part of it aside`, path)
		}
	}
	for i, path := range d.Validation {
		if slices.Contains(d.Train, path) || slices.Contains(d.Test, path) {
			return f.Errorf(fmt.Sprintf("%s.validation[%d]", key, i), "%q is training or test data too", path)
		}
	}
	return nil
}
