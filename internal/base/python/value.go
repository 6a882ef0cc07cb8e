// Package python holds the values of Python that Go has no type for, such as a
// dict that keeps its order. It imports nothing of this project.
package python

import (
	"fmt"
	"iter"
	"math/big"
	"slices"
)

// A value from Python is one of: nil, bool, int64, *big.Int, float64, string,
// []byte, Date, DateTime, []any and Map. A value for Python may also hold int,
// []string and map[string]any, whose keys are sorted.

// NoneText is what Jinja prints for a value that is missing. Salt's YAML reads it as text.
const NoneText = "None"

// A Map is a Python dict: its keys keep their order and need not be text.
type Map []Entry

// An Entry is one item of a Map.
type Entry struct{ Key, Value any }

// A Date is a Python date, in ISO 8601.
type Date string

// A DateTime is a Python datetime, in ISO 8601, with an offset if it has one.
type DateTime string

// Dict returns a Map of keys and values, which are given in turn.
func Dict(keysAndValues ...any) Map {
	m := make(Map, len(keysAndValues)/2)
	for i := range m {
		m[i] = Entry{keysAndValues[2*i], keysAndValues[2*i+1]}
	}
	return m
}

// List returns a list of what convert makes of each item. It is never nil.
func List[T, V any](items []T, convert func(T) V) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

// Get returns the value under a text key, or nil.
func (m Map) Get(key string) any {
	for _, e := range m {
		if e.Key == key {
			return e.Value
		}
	}
	return nil
}

// Has reports whether there is a text key, even with None under it.
func (m Map) Has(key string) bool {
	return slices.ContainsFunc(m, func(e Entry) bool { return e.Key == key })
}

// With appends an entry, as append does.
func (m Map) With(key, value any) Map { return append(m, Entry{key, value}) }

// All yields the entries in order, with each key as text.
func (m Map) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, e := range m {
			if !yield(fmt.Sprint(e.Key), e.Value) {
				return
			}
		}
	}
}

// Describe names a value's type for an error message, without showing the value.
func Describe(value any) string {
	switch value.(type) {
	case nil:
		return "nothing"
	case bool:
		return "a boolean"
	case int64, *big.Int, float64:
		return "a number"
	case string:
		return "text"
	case []byte:
		return "bytes"
	case Date, DateTime:
		return "a date"
	case []any:
		return "a list"
	default:
		return "a map"
	}
}

// Plain returns a value as encoding/json takes it: with text for keys, dates and bytes.
func Plain(value any) any {
	switch v := value.(type) {
	case Map:
		m := make(map[string]any, len(v))
		for key, item := range v.All() {
			m[key] = Plain(item)
		}
		return m
	case []any:
		return List(v, Plain)
	case []byte, Date, DateTime:
		return fmt.Sprintf("%s", v)
	default:
		return value
	}
}

// AsList returns a list as it is, and any other value as the one item of a list.
func AsList(value any) []any {
	if items, isList := value.([]any); isList {
		return items
	}
	return []any{value}
}
