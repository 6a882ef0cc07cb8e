package salt

import (
	"reflect"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestNoneMeansTheDefault(t *testing.T) {
	namespace := Param{Name: "namespace", Type: Text, Default: "default"}
	args, err := Bind([]Param{namespace}, python.Map{{Key: "namespace", Value: nil}, {Key: "colour", Value: "red"}})
	testkit.Must(t, err)
	if got := Arg[string](args, namespace); got != "default" || !reflect.DeepEqual(args.Unknown, []string{"colour"}) {
		t.Errorf("got %q, and the unknown %v", got, args.Unknown)
	}
	_, err = Bind([]Param{{Name: "name", Type: Text, Required: true}}, python.Map{{Key: "name", Value: nil}})
	testkit.WantError(t, err, "'name' is required")
}

func TestTypesTakeWhatPeopleType(t *testing.T) {
	for _, c := range []struct {
		convert     Type
		given, want any
	}{
		{Text, int64(8080), "8080"},
		{Text, python.Date("2024-01-15"), "2024-01-15"},
		{Text, []byte("é"), "é"},
		{Bytes, "é", []byte("é")},
		{Bool, "False", false},
		{Bool, "YES", true},
		{Bool, int64(0), false},
		{Count, "3", int64(3)},
		{Seconds, 0.5, 500 * time.Millisecond},
		{TextList, "one", []string{"one"}},
		{OneOf("Orphan"), "orphan", "Orphan"},
	} {
		if got, err := c.convert(c.given); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%#v gave %#v, %v; want %#v", c.given, got, err, c.want)
		}
	}
}

func TestTypesRefuseWhatTheyWouldHaveToGuess(t *testing.T) {
	for _, c := range []struct {
		convert Type
		given   any
		want    string
	}{
		{Text, 1.1, "put it in quotes"},
		{Text, true, "put it in quotes"},
		{Text, []byte{0xff}, "UTF-8"},
		{Bool, "maybe", "true or false"},
		{Count, int64(-1), "0 or more"},
		{Count, 1.5, "whole number"},
		{Seconds, "NaN", "seconds"},
		{Seconds, 1e30, "seconds"},
		{TextList, []any{"a", python.Map{}}, "item 2"},
		{Mapping, "a=b", "must be a map, not text"},
		{OneOf("a", "b"), "c", "one of a, b"},
	} {
		_, err := c.convert(c.given)
		testkit.WantError(t, err, c.want)
	}
}
