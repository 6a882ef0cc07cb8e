package jinja

import (
	"bytes"
	"slices"
	"strings"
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
	case nil, bool, int64:
		w.WriteString(jsonScalar(v))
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
	brackets, items := o.jsonParts(o.order == sortedKeys)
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
			if key == "" || len(key) > maxYAMLKey || !w.text(key) {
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

func isASCIIDigit(c rune) bool  { return c >= '0' && c <= '9' }
func isASCIILetter(c rune) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }
func isInYAMLWord(c rune) bool {
	return isASCIILetter(c) || isASCIIDigit(c) || strings.ContainsRune("_./:-", c)
}

var yamlKeywords = strings.Fields(`null Null NULL true True TRUE false False FALSE yes Yes YES no No NO on On ON off Off OFF`)

// text knows a name, a path or an image, and a whole number with or without a unit.
func (w *yamlWriter) text(text string) bool {
	afterNumber := strings.TrimLeftFunc(text, isASCIIDigit)
	if afterNumber == "" || strings.Contains(text, ":") || slices.Contains(yamlKeywords, text) {
		w.WriteString("'" + text + "'")
	} else {
		w.WriteString(text)
	}
	switch {
	case text == "" || text == "0":
		return true
	case afterNumber != text:
		return text[0] != '0' && strings.TrimLeftFunc(afterNumber, isASCIILetter) == ""
	default:
		return (text[0] == '/' || isASCIILetter(rune(text[0]))) && strings.TrimLeftFunc(text, isInYAMLWord) == ""
	}
}
