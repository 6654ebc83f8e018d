package display

import (
	"encoding/json"
	"io"
	"reflect"
)

// WriteJSON writes a command's result as indented JSON. A list without entries is [], and never null.
func WriteJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(withEmptyLists(reflect.ValueOf(result)).Interface())
}

// withEmptyLists returns a copy of value in which every nil slice is an empty one.
func withEmptyLists(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	switch kind := value.Kind(); {
	case kind == reflect.Slice:
		copied.Set(reflect.MakeSlice(value.Type(), value.Len(), value.Len()))
		for i := range value.Len() {
			copied.Index(i).Set(withEmptyLists(value.Index(i)))
		}
	case kind == reflect.Struct:
		for i := range value.NumField() {
			if copied.Field(i).CanSet() && value.Type().Field(i).Tag.Get("json") != "-" {
				copied.Field(i).Set(withEmptyLists(value.Field(i)))
			}
		}
	case kind == reflect.Map:
		copied.Set(reflect.MakeMap(value.Type()))
		for entry := value.MapRange(); entry.Next(); {
			copied.SetMapIndex(entry.Key(), withEmptyLists(entry.Value()))
		}
	case kind == reflect.Pointer && !value.IsNil():
		copied.Set(withEmptyLists(value.Elem()).Addr())
	case kind == reflect.Interface && !value.IsNil():
		copied.Set(withEmptyLists(value.Elem()))
	}
	return copied
}
