package salt

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// A Type checks an argument, which is not None, and converts it to T. Its error continues a
// sentence that starts with the parameter's name, and never shows the value.
type Type[T any] func(value any) (T, error)

// Untyped returns a Type that makes the same checks, and gives its value as an any.
func Untyped[T any](convert Type[T]) Type[any] {
	if same, isUntyped := any(convert).(Type[any]); isUntyped {
		return same
	}
	return func(value any) (any, error) { return convert(value) }
}

// Any takes every value as it is.
func Any(value any) (any, error) { return value, nil }

// Text takes text. Salt reads an unquoted 8080 as a number, which spells
// the same text again; 1.10 and yes do not, so they are refused.
func Text(value any) (string, error) {
	switch v := value.(type) {
	case string:
		return v, nil
	case int64, *big.Int, python.Date:
		return fmt.Sprint(v), nil
	case []byte:
		if utf8.Valid(v) {
			return string(v), nil
		}
		return "", errors.New("must be UTF-8 text")
	}
	return "", fmt.Errorf("must be text, but Salt read it as %s; put it in quotes", python.Describe(value))
}

var errNone = errors.New("must not be None, which is what a missing pillar value renders to")

// Name is OptionalName that is not empty.
func Name(value any) (string, error) {
	if value == "" {
		return "", errors.New("must not be empty")
	}
	return OptionalName(value)
}

// OptionalName is Text that chooses or selects something, and so is not NoneText.
func OptionalName(value any) (string, error) {
	if value == python.NoneText {
		return "", errNone
	}
	return Text(value)
}

// Bytes takes bytes or text.
func Bytes(value any) ([]byte, error) {
	if data, ok := value.([]byte); ok {
		return data, nil
	}
	text, err := Text(value)
	return []byte(text), err
}

// Bool takes any of the usual spellings of true and false.
func Bool(value any) (bool, error) {
	switch strings.ToLower(fmt.Sprint(value)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, errors.New("must be true or false")
}

// Count takes a whole number that is not negative.
func Count(value any) (int64, error) {
	n, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	if err != nil || n < 0 {
		return 0, errors.New("must be a whole number, 0 or more")
	}
	return n, nil
}

// Amount takes a number that is not negative.
func Amount(value any) (float64, error) {
	amount, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	if inRange := amount >= 0 && amount <= math.MaxInt32; err != nil || !inRange {
		return 0, errors.New("must be a number, 0 or more")
	}
	return amount, nil
}

// Seconds takes a number of seconds that is not negative.
func Seconds(value any) (time.Duration, error) {
	seconds, err := Amount(value)
	if err != nil {
		return 0, errors.New("must be a number of seconds, 0 or more")
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// TextList takes a list of texts, or a single text.
func TextList(value any) (texts []string, err error) {
	items := python.AsList(value)
	texts = make([]string, len(items))
	for i, item := range items {
		if texts[i], err = Text(item); err != nil {
			return nil, fmt.Errorf("item %d %w", i+1, err)
		}
	}
	return texts, nil
}

// Mapping takes a map.
func Mapping(value any) (python.Map, error) {
	if m, ok := value.(python.Map); ok {
		return m, nil
	}
	return nil, fmt.Errorf("must be a map, not %s", python.Describe(value))
}

// TextMap takes a map of texts.
func TextMap(value any) (map[string]string, error) { return MapOf(Text, value) }

// MapOf takes a map whose values are all of one Type.
func MapOf[T any](convert Type[T], value any) (map[string]T, error) {
	m, err := Mapping(value)
	if err != nil {
		return nil, err
	}
	converted := map[string]T{}
	for key, item := range m.All() {
		if converted[key], err = convert(item); err != nil {
			return nil, fmt.Errorf("key %s %w", key, err)
		}
	}
	return converted, nil
}

// OneOf gives the choice that the argument spells, in any letter case.
func OneOf(choices ...string) Type[string] {
	return func(value any) (string, error) {
		for _, choice := range choices {
			if strings.EqualFold(choice, fmt.Sprint(value)) {
				return choice, nil
			}
		}
		return "", fmt.Errorf("must be one of %s", strings.Join(choices, ", "))
	}
}

// OptionalMapping takes empty text, the placeholder of positional calls, for None.
func OptionalMapping(value any) (python.Map, error) {
	if value == "" {
		return nil, nil
	}
	return Mapping(value)
}
