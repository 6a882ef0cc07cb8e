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

// A Type checks an argument, which is not None, and converts it to the Go type
// that Arg returns. Its error continues a sentence that starts with the
// parameter's name, and never shows the value.
type Type func(value any) (any, error)

// Any takes every value as it is.
func Any(value any) (any, error) { return value, nil }

// Text gives a string. Salt reads an unquoted 8080 as a number, which spells
// the same text again; 1.10 and yes do not, so they are refused.
func Text(value any) (any, error) {
	switch v := value.(type) {
	case string:
		return v, nil
	case int64, *big.Int, python.Date:
		return fmt.Sprint(v), nil
	case []byte:
		if utf8.Valid(v) {
			return string(v), nil
		}
		return nil, errors.New("must be UTF-8 text")
	}
	return nil, fmt.Errorf("must be text, but Salt read it as %s; put it in quotes", python.Describe(value))
}

var errNone = errors.New("must not be None, which is what a missing pillar value renders to")

// Name is OptionalName that is not empty.
func Name(value any) (any, error) {
	if value == "" {
		return nil, errors.New("must not be empty")
	}
	return OptionalName(value)
}

// OptionalName is Text that chooses or selects something, and so is not NoneText.
func OptionalName(value any) (any, error) {
	if value == python.NoneText {
		return nil, errNone
	}
	return Text(value)
}

// Bytes gives a []byte, from bytes or from text.
func Bytes(value any) (any, error) {
	if data, ok := value.([]byte); ok {
		return data, nil
	}
	text, err := Text(value)
	if err != nil {
		return nil, err
	}
	return []byte(text.(string)), nil
}

// Bool gives a bool, from any of its usual spellings.
func Bool(value any) (any, error) {
	switch strings.ToLower(fmt.Sprint(value)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return nil, errors.New("must be true or false")
}

// Count gives an int64 that is not negative.
func Count(value any) (any, error) {
	n, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	if err != nil || n < 0 {
		return nil, errors.New("must be a whole number, 0 or more")
	}
	return n, nil
}

// Amount gives a float64 that is not negative.
func Amount(value any) (any, error) {
	amount, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	if inRange := amount >= 0 && amount <= math.MaxInt32; err != nil || !inRange {
		return nil, errors.New("must be a number, 0 or more")
	}
	return amount, nil
}

// Seconds gives a time.Duration that is not negative.
func Seconds(value any) (any, error) {
	seconds, err := Amount(value)
	if err != nil {
		return nil, errors.New("must be a number of seconds, 0 or more")
	}
	return time.Duration(seconds.(float64) * float64(time.Second)), nil
}

// TextList gives a []string, from a list or from a single text.
func TextList(value any) (any, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		text, err := Text(item)
		if err != nil {
			return nil, fmt.Errorf("item %d %w", i+1, err)
		}
		texts[i] = text.(string)
	}
	return texts, nil
}

// Mapping gives a Map.
func Mapping(value any) (any, error) {
	if m, ok := value.(python.Map); ok {
		return m, nil
	}
	return nil, fmt.Errorf("must be a map, not %s", python.Describe(value))
}

// TextMap gives a map[string]string.
func TextMap(value any) (any, error) {
	m, err := Mapping(value)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for key, item := range m.(python.Map).All() {
		text, err := Text(item)
		if err != nil {
			return nil, fmt.Errorf("key %s %w", key, err)
		}
		texts[key] = text.(string)
	}
	return texts, nil
}

// OneOf gives the choice that the argument spells, in any letter case.
func OneOf(choices ...string) Type {
	return func(value any) (any, error) {
		for _, choice := range choices {
			if strings.EqualFold(choice, fmt.Sprint(value)) {
				return choice, nil
			}
		}
		return nil, fmt.Errorf("must be one of %s", strings.Join(choices, ", "))
	}
}

// OptionalMapping takes empty text, the placeholder of positional calls, for None.
func OptionalMapping(value any) (any, error) {
	if value == "" {
		return nil, nil
	}
	return Mapping(value)
}
