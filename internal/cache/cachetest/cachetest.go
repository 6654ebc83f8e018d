// Package cachetest checks that a description of fields for the cache's codec is complete.
package cachetest

import (
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rulekeeper/internal/cache"
)

// RoundTrip sets every field of a T, at any depth, and fails the test for each one that the codec does not bring back.
// It leaves out functions and the fields named in unstored.
func RoundTrip[T any](t testing.TB, fields func(*T, *cache.Codec), unstored ...string) {
	t.Helper()
	var want, got T
	f := filler{t: t, unstored: unstored}
	f.fill(reflect.ValueOf(&want).Elem())
	data := cache.Encode(func(c *cache.Codec) { fields(&want, c) })
	if !cache.Decode(data, func(c *cache.Codec) { fields(&got, c) }) {
		t.Fatalf("the codec cannot read the %T that it wrote", &want)
	}
	if diff := cmp.Diff(&want, &got, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		t.Errorf("the codec forgets a field of %T (-stored +read):\n%s", &want, diff)
	}
}

// filler sets each value to one that is not zero.
type filler struct {
	t        testing.TB
	unstored []string
	count    int
}

func (f *filler) fill(v reflect.Value) {
	// Reflection sets an unexported field only through its address.
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	f.count = f.count%100 + 1
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(int64(f.count))
	case v.CanUint():
		v.SetUint(uint64(f.count))
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString("text " + strconv.Itoa(f.count))
	case kind == reflect.Pointer:
		v.Set(f.filled(v.Type().Elem()).Addr())
	case kind == reflect.Slice:
		v.Set(reflect.Append(v, f.filled(v.Type().Elem()), f.filled(v.Type().Elem())))
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(f.filled(v.Type().Key()), f.filled(v.Type().Elem()))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if !slices.Contains(f.unstored, v.Type().Field(i).Name) {
				f.fill(v.Field(i))
			}
		}
	case kind != reflect.Func:
		f.t.Fatalf("the codec cannot store a %s", v.Type())
	}
}

func (f *filler) filled(of reflect.Type) reflect.Value {
	v := reflect.New(of).Elem()
	f.fill(v)
	return v
}
