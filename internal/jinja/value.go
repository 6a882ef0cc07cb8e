package jinja

import (
	"math"
	"strconv"
	"strings"
)

// A value is nil, a bool, an int64, a float64, a string or an *object. An
// integer that is larger passes through, for Python to work on.

// A kind is as much of an object's type as matters here. The shim knows the same names.
type kind string

const (
	dict      kind = "dict"
	list      kind = "list" // or a tuple
	view      kind = "view" // a range, or a dict's keys, values or items
	markup    kind = "markup"
	undefined kind = "undefined"
	blank     kind = "blank" // what an if without else gives: undefined, yet printable
	iterator  kind = "iterator"
	other     kind = "other"
)

// An object stands for one of Python's. It goes to Python by its number, never as a copy, so its class and identity
// hold: |yaml sorts a dict but not an OrderedDict. Nothing that runs here changes one.
type object struct {
	kind kind
	// items are a sequence's, a dict's keys, or Markup's text. They are nil if only Python knows them.
	items []any
	// members are a dict's values.
	members map[string]any
	// fetched are the lookups that Python has answered.
	fetched map[lookup]any
	order   keyOrder

	// number is 0 until Python has the object, and recipe the operation that makes it there.
	number int64
	recipe []any
	// owner is the scope that it cannot outlive.
	owner *scope
}

// describe returns an object that Python makes only if it has to.
func (r *run) describe(k kind, items []any, operation string, operands ...any) *object {
	return &object{kind: k, items: items, recipe: append([]any{operation}, operands...), owner: r.scope}
}

func (r *run) newList(typeName string, items []any) *object {
	return r.describe(list, append([]any{}, items...), typeName, items...)
}

// newDict takes alternating keys and values.
func (r *run) newDict(pairs []any) any {
	for i := 0; i < len(pairs); i += 2 {
		if _, isText := pairs[i].(string); !isText {
			return r.ask("dict", pairs...) // which may refuse the key
		}
	}
	o := r.describe(dict, []any{}, "dict", pairs...)
	o.members = make(map[string]any, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i].(string)
		if _, seen := o.members[key]; !seen {
			o.items = append(o.items, key)
		}
		o.members[key] = pairs[i+1]
	}
	return o
}

func (r *run) newMarkup(text string) *object { return r.describe(markup, []any{text}, "markup", text) }

// kindOf returns "" for a scalar that Go works on.
func kindOf(value any) kind {
	switch v := value.(type) {
	case nil, bool, int64, float64, string:
		return ""
	case *object:
		return v.kind
	default:
		return other
	}
}

func isUndefined(value any) bool { return kindOf(value) == undefined || kindOf(value) == blank }

// known returns value if it is an object of one of the kinds, and its items are here.
func known(value any, kinds ...kind) *object {
	for _, k := range kinds {
		if o, _ := value.(*object); o != nil && o.kind == k && o.items != nil {
			return o
		}
	}
	return nil
}

func (r *run) truth(value any) bool {
	if kindOf(value) == "" {
		return value != nil && value != false && value != int64(0) && value != 0.0 && value != ""
	}
	if o := known(value, dict, list, view); o != nil {
		return len(o.items) > 0
	}
	return r.ask("operator", "truth", value).(bool)
}

// print is what {{ }} does: unlike str, it shows every dict as a plain one.
func (r *run) print(value any) string { return r.text("print", value) }

func (r *run) str(value any) string { return r.text("str", value) }

func (r *run) text(operation string, value any) string {
	switch v := value.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case int64:
		return strconv.FormatInt(v, 10)
	case string:
		return v
	case float64:
		if !math.IsInf(v, 0) && !math.IsNaN(v) {
			return formatFloat(v)
		}
	}
	if o := known(value, markup); o != nil {
		return o.items[0].(string)
	}
	if kindOf(value) == blank {
		return ""
	}
	text, isText := r.ask(operation, value).(string)
	if !isText {
		r.fail()
	}
	return text
}

func formatFloat(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
