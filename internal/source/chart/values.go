package chart

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"

	"helm.sh/helm/v4/pkg/strvals"
	objectjson "k8s.io/apimachinery/pkg/util/json"
)

// SetValues changes values, which must not be nil, as `helm --set` does. It returns those that the text gives on its
// own. The error continues a sentence about the text. It is never Helm's, which may quote a part of a password.
func SetValues(values map[string]any, text string) (own map[string]any, err error) {
	if own, err = strvals.Parse(text); err != nil {
		return nil, errors.New(`cannot be read; write KEY=VALUE as for helm --set, with \, for a comma in a value`)
	}
	if strvals.ParseInto(text, values) != nil {
		return nil, errors.New("does not fit the values before it: it sets a key in a value that is not a map, " +
			"or an index in one that is not a list")
	}
	return own, nil
}

// TypedValues are values whose JSON tells an int64 from a float64, as templates do: they print the one as 12345678,
// and the other as 1.2345678e+07.
type TypedValues map[string]any

// MarshalJSON gives each float an exponent.
func (v TypedValues) MarshalJSON() ([]byte, error) {
	return json.Marshal(withExponents(map[string]any(v)))
}

// UnmarshalJSON reads a number with no exponent or fraction as an int64.
func (v *TypedValues) UnmarshalJSON(data []byte) error {
	return objectjson.Unmarshal(data, (*map[string]any)(v))
}

// withExponents goes by reflection, since Helm has types of its own for maps of values.
func withExponents(tree any) any {
	switch v := reflect.ValueOf(tree); {
	case v.CanFloat():
		return json.Number(strconv.FormatFloat(v.Float(), 'e', -1, 64))
	case v.Kind() == reflect.Map && !v.IsNil():
		fields := make(map[string]any, v.Len())
		for key, value := range v.Seq2() {
			fields[key.String()] = withExponents(value.Interface())
		}
		return fields
	case v.Kind() == reflect.Slice && !v.IsNil():
		items := make([]any, v.Len())
		for i := range items {
			items[i] = withExponents(v.Index(i).Interface())
		}
		return items
	default:
		return tree
	}
}

// IsExactInteger reports a float that is a whole number, and that no other whole number is rounded to.
func IsExactInteger(f float64) bool { return f == math.Trunc(f) && math.Abs(f) < 1<<53 }

// toFloats makes floats of integers, as Helm reads a file, except of those that would lose digits.
func toFloats(tree any) any {
	switch v := tree.(type) {
	case map[string]any:
		for key, child := range v {
			v[key] = toFloats(child)
		}
	case []any:
		for i, item := range v {
			v[i] = toFloats(item)
		}
	case int64:
		if IsExactInteger(float64(v)) {
			return float64(v)
		}
	}
	return tree
}
