package salt

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestNoneMeansTheDefault(t *testing.T) {
	namespace := Param[string]{Name: "namespace", Type: Text, Default: "default"}
	args, err := Bind(List(namespace), python.Map{{Key: "namespace", Value: nil}, {Key: "colour", Value: "red"}})
	testkit.Must(t, err)
	if got := namespace.Of(args); got != "default" || !reflect.DeepEqual(args.Unknown, []string{"colour"}) {
		t.Errorf("got %q, and the unknown %v", got, args.Unknown)
	}
	_, err = Bind(List(Param[string]{Name: "name", Type: Text, Required: true}), python.Map{{Key: "name", Value: nil}})
	testkit.WantError(t, err, "'name' is required")
}

func TestTypesTakeWhatPeopleType(t *testing.T) {
	for _, c := range []struct {
		convert     Type[any]
		given, want any
	}{
		{Untyped(Text), int64(8080), "8080"},
		{Untyped(Text), python.Date("2024-01-15"), "2024-01-15"},
		{Untyped(Text), []byte("é"), "é"},
		{Untyped(Bytes), "é", []byte("é")},
		{Untyped(Bool), "False", false},
		{Untyped(Bool), "YES", true},
		{Untyped(Bool), int64(0), false},
		{Untyped(Count), "3", int64(3)},
		{Untyped(Seconds), 0.5, 500 * time.Millisecond},
		{Untyped(TextList), "one", []string{"one"}},
		{Untyped(OneOf("Orphan")), "orphan", "Orphan"},
	} {
		if got, err := c.convert(c.given); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%#v gave %#v, %v; want %#v", c.given, got, err, c.want)
		}
	}
}

func TestTypesRefuseWhatTheyWouldHaveToGuess(t *testing.T) {
	for _, c := range []struct {
		convert Type[any]
		given   any
		want    string
	}{
		{Untyped(Text), 1.1, "put it in quotes"},
		{Untyped(Text), true, "put it in quotes"},
		{Untyped(Text), []byte{0xff}, "UTF-8"},
		{Untyped(Bool), "maybe", "true or false"},
		{Untyped(Count), int64(-1), "0 or more"},
		{Untyped(Count), 1.5, "whole number"},
		{Untyped(Seconds), "NaN", "seconds"},
		{Untyped(Seconds), 1e30, "seconds"},
		{Untyped(TextList), []any{"a", python.Map{}}, "item 2"},
		{Untyped(Mapping), "a=b", "must be a map, not text"},
		{Untyped(OneOf("a", "b")), "c", "one of a, b"},
	} {
		_, err := c.convert(c.given)
		testkit.WantError(t, err, c.want)
	}
}

func TestLayoutThatNamesNoParameterIsRefused(t *testing.T) {
	defer func() {
		if fault := fmt.Sprint(recover()); !strings.Contains(fault, `"dryrun"`) {
			t.Errorf("got %s", fault)
		}
	}()
	Arrange("test dryrun", Preview)
}

func TestNoneIsRefusedOnlyWhereItCannotMeanLeftOut(t *testing.T) {
	version := Param[string]{Name: "version", Type: Text, None: NoneIsRefused}
	run := func(context.Context, *Call) (any, error) { return nil, errors.New("it ran") }
	for _, c := range []struct {
		f    Function
		want string
	}{
		{Function{Params: List(version), Run: run}, "it ran"},
		{Function{Params: List(version.WithDefault("1")), Run: run}, "must not be None"},
		{Function{Keywords: List(version), Run: run}, "must not be None"},
	} {
		_, _, err := dispatch(c.f, python.Map{{Key: version.Name}})
		testkit.WantError(t, err, c.want)
	}
}
