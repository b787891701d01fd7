package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// check refuses values that are out of range or that contradict each other.
func (f *File) check() error {
	if err := f.checkValues("", reflect.ValueOf(*f)); err != nil {
		return err
	}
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
		_, atTop := f.places.exact(cmp.Or(field.Tag.Get("listOf"), keyOf(field)))
		if _, here := f.places.find(key + "." + keyOf(field)); here && atTop {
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
	return f.checkValues(key+".", reflect.ValueOf(d))
}

// checkValues holds each key of a section to its rule.
func (f *File) checkValues(prefix string, section reflect.Value) error {
	for field, value := range section.Fields() {
		key, rule := prefix+keyOf(field), rules[field.Tag.Get("want")]
		// A key that the file gives is checked even if it is 0, which is not the default.
		_, given := f.places.find(key)
		var err error
		switch {
		case !field.IsExported():
		case value.Kind() == reflect.Struct:
			err = f.checkValues(key+".", value)
		case value.Kind() == reflect.Slice:
			err = f.checkList(key, value, rule)
		case given || !value.IsZero():
			err = f.checkValue(key, value, rule)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkList checks the values of a list, and that none comes twice.
func (f *File) checkList(key string, list reflect.Value, r rule) error {
	if list.Type().Elem().Kind() == reflect.Struct {
		return nil // See checkData.
	}
	for i := range list.Len() {
		place, value := fmt.Sprintf("%s[%d]", key, i), list.Index(i)
		if err := f.checkValue(place, value, r); err != nil {
			return err
		}
		for j := range i {
			if value.Equal(list.Index(j)) {
				return f.Errorf(place, "%q is listed twice", fmt.Sprint(value))
			}
		}
	}
	return nil
}

func (f *File) checkValue(key string, value reflect.Value, r rule) error {
	if r.check == nil {
		return nil
	}
	if err := r.check(value); err != nil {
		return f.Errorf(key, "%w", err)
	}
	return nil
}
