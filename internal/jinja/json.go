package jinja

import (
	"fmt"
	"math"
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
	case nil:
		w.WriteString("null")
	case bool:
		w.WriteString(strconv.FormatBool(v))
	case int64:
		w.WriteString(strconv.FormatInt(v, 10))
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

func (w *jsonWriter) container(o *object, depth int) bool {
	brackets, items := "[]", o.items
	if o.kind == dict {
		brackets = "{}"
	}
	if o.kind == dict && !w.forHTML {
		items = o.sortedKeys()
	}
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
