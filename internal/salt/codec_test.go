package salt

import (
	"math"
	"math/big"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func values(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.SampledFrom([]any{
			nil, true, tag, math.Inf(-1), 1.0, python.Date("2024-01-15"), python.DateTime("2024-01-15T10:30:00+01:00"),
			new(big.Int).Lsh(big.NewInt(1), 80),
		}),
		rapid.Int64().AsAny(), rapid.Float64().AsAny(), rapid.String().AsAny(), rapid.SliceOf(rapid.Byte()).AsAny(),
	}
	if depth > 0 {
		lists := rapid.SliceOfN(values(depth-1), 0, 6)
		dict := func(items []any) python.Map { return python.Dict(items...) }
		choices = append(choices, lists.AsAny(), rapid.Map(lists, dict).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestEveryValueSurvivesTheWire(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		sent := []any{values(3).Draw(t, "first"), values(1).Draw(t, "second")}
		received, err := Decode(Encode(sent))
		if err != nil || !reflect.DeepEqual(received, sent) {
			t.Fatalf("sent %#v, received %#v, %v", sent, received, err)
		}
	})
}

func TestTextKeysTravelAsPlainJSONInTheirOrder(t *testing.T) {
	got := string(Encode(python.Map{{Key: "z", Value: 2.0}, {Key: "a", Value: map[string]any{"y": int64(math.MaxInt64), "b": []any{}}}}))
	if want := `{"z":2.0,"a":{"b":[],"y":9223372036854775807}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMalformedValueIsAnError(t *testing.T) {
	for _, text := range []string{``, `[1,`, `{"\u0000": 1}`, `{"\u0000": ["bytes", "!"]}`, `{"\u0000": ["set", []]}`} {
		if value, err := Decode([]byte(text)); err == nil {
			t.Errorf("%s gave %#v", text, value)
		}
	}
}
