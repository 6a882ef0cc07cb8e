package jinja

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A jsonWriter spells as Python's json.dumps does, which encoding/json cannot be made to.
type jsonWriter struct {
	strings.Builder
	r *run
	// forHTML is Salt's tojson: ASCII without <>&', and keys in their own order. Its json sorts them.
	forHTML bool
}

func (r *run) json(name string, input any) (result any, done bool) {
	w := &jsonWriter{r: r, forHTML: name == "tojson"}
	switch {
	case !w.value(input, 0):
		return nil, false
	case w.forHTML:
		return w.String(), true
	default:
		return r.newMarkup(w.String()), true
	}
}

// value reports whether it knows all of the value.
func (w *jsonWriter) value(value any, depth int) bool {
	w.r.reserve(itemSize)
	switch v := value.(type) {
	case nil, bool, int64:
		w.WriteString(jsonScalar(v))
	case float64:
		w.WriteString(formatFloat(v))
		return !math.IsInf(v, 0) && !math.IsNaN(v)
	case string:
		w.text(v)
	default:
		o := known(value, dict, list)
		return o != nil && depth < maxNesting && w.container(o, depth+1)
	}
	return true
}

// jsonScalar spells nil, a bool or an int64, as YAML does too.
func jsonScalar(value any) string {
	switch v := value.(type) {
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	default:
		return "null"
	}
}

// jsonParts returns the brackets of a list or a dict, and its items or keys. YAML's flow style has the same.
func (o *object) jsonParts(sortKeys bool) (brackets string, items []any) {
	if o.kind != dict {
		return "[]", o.items
	}
	if items = o.items; sortKeys {
		items = slices.Clone(items)
		slices.SortFunc(items, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	}
	return "{}", items
}

func (w *jsonWriter) container(o *object, depth int) bool {
	brackets, items := o.jsonParts(!w.forHTML)
	w.WriteByte(brackets[0])
	for i, item := range items {
		if i > 0 {
			w.WriteString(", ")
		}
		if o.kind == dict {
			w.text(item.(string))
			w.WriteString(": ")
			item = o.members[item.(string)]
		}
		if !w.value(item, depth) {
			return false
		}
	}
	w.WriteByte(brackets[1])
	return true
}

func (w *jsonWriter) text(text string) {
	before := w.Len()
	w.WriteByte('"')
	for _, c := range text {
		switch i := strings.IndexRune("\"\\\b\f\n\r\t", c); {
		case i >= 0:
			w.WriteString(`\` + `"\bfnrt`[i:i+1])
		case c < ' ' || w.forHTML && (c > '~' || strings.ContainsRune("<>&'", c)):
			for _, unit := range utf16.AppendRune(nil, c) {
				fmt.Fprintf(&w.Builder, `\u%04x`, unit)
			}
		default:
			w.WriteRune(c)
		}
	}
	w.WriteByte('"')
	w.r.reserve(float64(w.Len() - before))
}
