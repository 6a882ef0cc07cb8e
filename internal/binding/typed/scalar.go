package typed

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	binary      = reflect.TypeFor[[]byte]()
	intOrString = reflect.TypeFor[intstr.IntOrString]()
	quantity    = reflect.TypeFor[resource.Quantity]()
)

// scalar converts a value for a field of a type. Its error continues a sentence
// that starts with the field's name.
func scalar(value any, t reflect.Type) (any, error) {
	data, isBytes := value.([]byte)
	whole, notWhole := strconv.ParseInt(spell(value), 10, 64)
	switch kind := t.Kind(); {
	case t == binary && isBytes:
		return base64.StdEncoding.EncodeToString(data), nil
	case t == quantity:
		amount, err := resource.ParseQuantity(spell(value))
		if err != nil {
			return nil, errors.New("must be a quantity, such as 500m or 1Gi")
		}
		return amount.String(), nil
	case notWhole == nil && (t == intOrString || kind == reflect.Int32 || kind == reflect.Int64):
		return whole, nil
	case kind == reflect.Int32 || kind == reflect.Int64:
		return nil, errors.New("must be a whole number")
	case kind == reflect.Bool:
		return salt.Bool(value)
	case kind == reflect.String || t == binary || t == intOrString:
		return salt.Text(value)
	case kind == reflect.Slice:
		return nil, fmt.Errorf("must be a list, not %s", python.Describe(value))
	case kind == reflect.Map || kind == reflect.Struct && len(fieldsOf(t)) > 0:
		return nil, fmt.Errorf("must be a map, not %s", python.Describe(value))
	default:
		return untyped(value)
	}
}

func spell(value any) string {
	if fraction, ok := value.(float64); ok {
		return strconv.FormatFloat(fraction, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func untyped(value any) (any, error) {
	switch v := value.(type) {
	case bool, int64, string:
		return v, nil
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return v, nil
		}
	case python.Date, python.DateTime:
		return fmt.Sprint(v), nil
	case []byte:
		return salt.Text(v)
	}
	return nil, errors.New("is not a number that JSON can hold")
}

// stringify converts a value of a field that takes any, as Python spells it.
func (c *converter) stringify(value any, t reflect.Type, at fieldPath) (any, error) {
	if _, isBytes := value.([]byte); isBytes || !at.isStringified() {
		converted, err := scalar(value, t)
		if err != nil {
			return nil, fmt.Errorf("%s %w", at.name, err)
		}
		return converted, nil
	}
	return c.host.Str(value)
}
