package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"
)

type (
	// M is a JSON object: a manifest, a live object, or what a function returns.
	M map[string]any
	// L is a JSON array.
	L = []any
	// kw holds keyword arguments. Any other argument of a call is positional.
	kw map[string]any
	// binary is Python's bytes.
	binary []byte
)

const wireTag = "\x00"

func (b binary) MarshalJSON() ([]byte, error) {
	return json.Marshal(M{wireTag: L{"bytes", []byte(b)}})
}

// y parses a YAML map, after fmt.Sprintf if there are arguments.
func y(text string, arguments ...any) M {
	if len(arguments) > 0 {
		text = fmt.Sprintf(text, arguments...)
	}
	return fromYAML(dedent(text)).(M)
}

func fromYAML(text string) any {
	data, err := yaml.YAMLToJSON([]byte(text))
	check(err)
	return fromJSON(data)
}

func toYAML(value any) string {
	data, err := yaml.Marshal(value)
	check(err)
	return string(data)
}

// fromJSON gives M, L, string, binary, int, float64, bool or nil.
func fromJSON(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	check(decoder.Decode(&value))
	return converted(value)
}

func converted(value any) any {
	switch v := value.(type) {
	case map[string]any:
		if tagged, _ := v[wireTag].(L); len(tagged) == 2 && tagged[0] == "bytes" {
			return binary(unbase64(tagged[1].(string)))
		}
		for key, item := range v {
			v[key] = converted(item)
		}
		return M(v)
	case L:
		for i, item := range v {
			v[i] = converted(item)
		}
	case json.Number:
		if whole, err := strconv.Atoi(v.String()); err == nil {
			return whole
		}
		number, err := v.Float64()
		check(err)
		return number
	}
	return value
}

// toJSON sorts the keys of maps.
func toJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(value))
	return strings.TrimSuffix(text.String(), "\n")
}

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func toHex(text string) string { return hex.EncodeToString([]byte(text)) }

func unbase64(text string) string {
	data, err := base64.StdEncoding.DecodeString(text)
	check(err)
	return string(data)
}

// dedent drops the first line break of a raw string, and the tabs that indent its lines.
func dedent(text string) string {
	if !strings.HasPrefix(text, "\n\t") {
		return text
	}
	indent := text[:len(text)-len(strings.TrimLeft(text, "\n\t"))]
	return strings.TrimRight(strings.ReplaceAll(text, indent, "\n")[1:], "\t")
}

// at returns what is at a path such as "spec.ports.0.port", or nil. keys continue the path, and may hold dots.
func at(value any, path string, keys ...string) any {
	for _, step := range append(strings.Split(path, "."), keys...) {
		switch parent := value.(type) {
		case M:
			value = parent[step]
		case L:
			i, err := strconv.Atoi(step)
			if err != nil || i >= len(parent) {
				return nil
			}
			value = parent[i]
		default:
			return nil
		}
	}
	return value
}

func (m M) At(path string, keys ...string) any { return at(m, path, keys...) }

func (m M) Map(path string, keys ...string) M {
	found, _ := m.At(path, keys...).(M)
	return found
}

func (m M) List(path string, keys ...string) L {
	found, _ := m.At(path, keys...).(L)
	return found
}

func (m M) Text(path string, keys ...string) string {
	found, _ := m.At(path, keys...).(string)
	return found
}

// Keys are sorted.
func (m M) Keys() []string { return append([]string{}, slices.Sorted(maps.Keys(m))...) }

func (m M) Copy() M { return fromJSON([]byte(toJSON(m))).(M) }

// With returns a copy that has a value at a path. Maps on the way are made, and omit removes the key.
func (m M) With(path string, value any) M {
	copied, steps := m.Copy(), strings.Split(path, ".")
	parent := copied
	for i := 1; i < len(steps); i++ {
		sofar := strings.Join(steps[:i], ".")
		if copied.At(sofar) == nil {
			parent[steps[i-1]] = M{}
		}
		parent = copied.Map(sofar)
	}
	parent[steps[len(steps)-1]] = value
	if value == omit {
		delete(parent, steps[len(steps)-1])
	}
	return copied.Copy()
}

// merged returns the union of maps. A later one wins.
func merged[T ~map[string]any](all ...T) T {
	union := T{}
	for _, one := range all {
		maps.Copy(union, one)
	}
	return union
}

// pluck returns what each item has at a path.
func pluck[T any](items []T, path string, keys ...string) L {
	found := L{}
	for _, item := range items {
		found = append(found, at(item, path, keys...))
	}
	return found
}

func count[T any](items []T, matches func(T) bool) int { return len(filter(items, matches)) }

func filter[T any](items []T, matches func(T) bool) []T {
	return slices.DeleteFunc(append([]T{}, items...), func(item T) bool { return !matches(item) })
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func lastLine(text string) string { return text[strings.LastIndex(text, "\n")+1:] }
