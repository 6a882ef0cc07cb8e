package jinja

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A keyOrder is how the filter yaml orders a dict's keys, which depends on its class. It is empty if only Python can
// tell, or if a value needs an anchor.
type keyOrder string

const sortedKeys keyOrder = "sorted"

// A yamlWriter spells as PyYAML does in flow style, for data whose text is single words.
type yamlWriter struct {
	bytes.Buffer
	r *run
	// lineStart is the offset of the last line.
	lineStart int
}

const (
	// yamlWidth is the column past which the next item starts a new line.
	yamlWidth = 80
	// maxYAMLKey is below the length at which a key gets a question mark.
	maxYAMLKey = 100
)

func (r *run) yaml(input any) (result any, done bool) {
	w := &yamlWriter{r: r}
	if o := known(input, dict, list); o == nil || o.order == "" || !w.container(o, 1) {
		return nil, false
	}
	r.reserve(float64(w.Len()))
	return r.newMarkup(w.String()), true
}

// value reports whether it knows how the value is spelt.
func (w *yamlWriter) value(value any, depth int) bool {
	switch v := value.(type) {
	case nil:
		w.WriteString("null")
	case bool, int64:
		fmt.Fprint(w, v)
	case string:
		return w.text(v)
	case *object:
		return w.container(v, depth+1)
	default:
		return false
	}
	return true
}

func (w *yamlWriter) container(o *object, depth int) bool {
	brackets, items := "[]", o.items
	if o.kind == dict {
		brackets = "{}"
	}
	if o.kind == dict && o.order == sortedKeys {
		items = o.sortedKeys()
	}
	w.WriteByte(brackets[0])
	for i, item := range items {
		if i > 0 {
			w.WriteByte(',')
		}
		if w.Len()-w.lineStart > yamlWidth {
			w.WriteByte('\n')
			w.lineStart = w.Len()
			w.WriteString(strings.Repeat("  ", depth))
		} else if i > 0 {
			w.WriteByte(' ')
		}
		if o.kind == dict {
			key := item.(string)
			if len(key) > maxYAMLKey || !w.text(key) {
				return false
			}
			w.WriteString(": ")
			item = o.members[key]
		}
		if !w.value(item, depth) {
			return false
		}
	}
	w.WriteByte(brackets[1])
	return true
}

var (
	// yamlWord matches a name, a path, an image or a quantity, and of numbers only a whole one.
	yamlWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([A-Za-z/][\w./:-]*|0|[1-9]\d*[A-Za-z]*)$`)
	})
	yamlKeywords = strings.Fields(`null Null NULL true True TRUE false False FALSE yes Yes YES no No NO on On ON off Off OFF`)
)

func (w *yamlWriter) text(text string) bool {
	if strings.Contains(text, ":") || strings.Trim(text, "0123456789") == "" || slices.Contains(yamlKeywords, text) {
		w.WriteString("'" + text + "'")
	} else {
		w.WriteString(text)
	}
	return yamlWord().MatchString(text)
}
