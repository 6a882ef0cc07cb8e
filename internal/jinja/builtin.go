package jinja

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// The commonest filters, tests and methods are done here, for their commonest arguments. Python does the rest.

func (r *run) filter(name string, input any, args arguments) any {
	if args.keywords == nil {
		if result, done := r.plainFilter(name, input, args.values); done {
			return result
		}
	}
	return r.ask("filter", r.spread(args, name, input)...)
}

func (r *run) plainFilter(name string, input any, args []any) (result any, done bool) {
	text, isText := input.(string)
	switch {
	case (name == "default" || name == "d") && (len(args) == 1 || len(args) == 2):
		if isUndefined(input) || len(args) == 2 && r.truth(args[1]) && !r.truth(input) {
			return args[0], true
		}
		return input, true
	case name == "length" && len(args) == 0 && known(input, dict, list, view) != nil:
		return int64(len(input.(*object).items)), true
	case name == "string" && len(args) == 0 && kindOf(input) == "":
		return r.str(input), true
	case name == "base64_encode" && len(args) == 0 && isText:
		r.reserve(float64(base64.StdEncoding.EncodedLen(len(text))))
		return base64.StdEncoding.EncodeToString([]byte(text)), true
	case (name == "json" || name == "tojson") && len(args) == 0:
		return r.json(name, input)
	case name == "yaml" && len(args) == 0:
		return r.yaml(input)
	case name == "indent" && len(args) == 1 && isText:
		return r.indent(text, args[0])
	case isText && (name == "lower" || name == "upper" || name == "replace"):
		return r.textMethod(text, name, args)
	default:
		return nil, false
	}
}

func (r *run) indent(text string, width any) (result any, done bool) {
	columns, isWhole := width.(int64)
	if !isWhole || columns < 0 || strings.ContainsAny(text, "\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029") {
		return nil, false // Python ends a line at each of those
	}
	r.reserve(float64(len(text)) + float64(strings.Count(text, "\n")+1)*(float64(columns)+itemSize))
	lines, margin := strings.Split(text, "\n"), strings.Repeat(" ", int(columns))
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = margin + lines[i]
		}
	}
	return strings.Join(lines, "\n"), true
}

func (r *run) test(name string, input any, args arguments) any {
	_, isText := input.(string)
	switch k := kindOf(input); {
	case len(args.values) > 0:
	case name == "defined":
		return !isUndefined(input)
	case name == "undefined":
		return isUndefined(input)
	case name == "none":
		return input == nil
	case name == "string" && k != other:
		return isText || k == markup
	case name == "mapping" && k != other:
		return k == dict
	}
	return r.ask("test", r.spread(args, name, input)...)
}

func (r *run) method(owner any, name string, readArguments func(*run) arguments) any {
	if isUndefined(owner) {
		r.attribute(owner, name) // raises, before any argument can
	}
	args := readArguments(r)
	var result any
	var done bool
	if text, isText := owner.(string); isText && args.keywords == nil {
		result, done = r.textMethod(text, name, args.values)
	} else if o := known(owner, dict); o != nil && args.keywords == nil {
		result, done = r.dictMethod(o, name, args.values)
	}
	if done {
		return result
	}
	return r.ask("call", r.spread(args, r.describe(other, nil, "getattr", owner, name))...)
}

func (r *run) textMethod(text, name string, args []any) (result any, done bool) {
	switch {
	case (name == "lower" || name == "upper") && len(args) == 0 && utf8.RuneCountInString(text) == len(text):
		r.reserve(float64(len(text)))
		if name == "lower" {
			return strings.ToLower(text), true
		}
		return strings.ToUpper(text), true
	case name == "replace" && len(args) == 2:
		if old, replacement, ok := both[string](args[0], args[1]); ok {
			r.reserve(float64(len(text)) + float64(strings.Count(text, old))*float64(len(replacement)))
			return strings.ReplaceAll(text, old, replacement), true
		}
	}
	return nil, false
}

func (r *run) dictMethod(o *object, name string, args []any) (result any, done bool) {
	if name == "get" && (len(args) == 1 || len(args) == 2) {
		key, isText := args[0].(string)
		value, found := o.members[key]
		if !found && len(args) == 2 {
			value = args[1]
		}
		return value, isText
	}
	if name != "keys" && name != "values" && name != "items" || len(args) > 0 {
		return nil, false
	}
	r.reserve(itemSize * float64(len(o.items)))
	items := make([]any, len(o.items))
	for i, key := range o.items {
		switch value := o.members[key.(string)]; name {
		case "keys":
			items[i] = key
		case "values":
			items[i] = value
		default:
			items[i] = r.newList("tuple", []any{key, value})
		}
	}
	return r.describe(view, items, "call", r.spread(arguments{}, r.describe(other, nil, "getattr", o, name))...), true
}

// maxRange is the limit of Jinja's sandbox.
const maxRange = 100_000

func (r *run) global(name string, args arguments) any {
	request := r.spread(args, r.describe(other, nil, "resolve", name))
	if name != "range" || len(args.values) == 0 || len(args.values) > 2 || args.keywords != nil {
		return r.ask("call", request...)
	}
	bounds := append([]any{int64(0)}, args.values...)[len(args.values)-1:]
	start, end, areWhole := both[int64](bounds[0], bounds[1])
	if !areWhole || !isSmall(start) || !isSmall(end) || end < start || end-start > maxRange {
		return r.ask("call", request...)
	}
	r.reserve(itemSize * float64(end-start))
	items := make([]any, end-start)
	for i := range items {
		items[i] = start + int64(i)
	}
	return r.describe(view, items, "call", request...)
}
