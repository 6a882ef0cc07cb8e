package jinja

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// inGo has the commonest calls, each with how many arguments it may have. Python does the rest.
var inGo = map[string][]int{
	"filter d": {1, 2}, "filter default": {1, 2}, "filter length": {0}, "filter string": {0}, "filter indent": {1},
	"filter json": {0}, "filter tojson": {0}, "filter yaml": {0}, "filter base64_encode": {0},
	"filter lower": {0}, "filter upper": {0}, "filter replace": {2},
	"method lower": {0}, "method upper": {0}, "method replace": {2},
	"method get": {1, 2}, "method keys": {0}, "method values": {0}, "method items": {0},
	"test defined": {0}, "test undefined": {0}, "test none": {0}, "test string": {0}, "test mapping": {0},
}

// A builtin does a call of inGo, unless its operands are of a sort that is left to Python.
type builtin func(r *run, name string, input any, args []any) (result any, done bool)

func (r *run) filter(name string, input any, args []any) (result any, done bool) {
	text, isText := input.(string)
	switch {
	case name == "default" || name == "d":
		if isUndefined(input) || len(args) == 2 && r.truth(args[1]) && !r.truth(input) {
			return args[0], true
		}
		return input, true
	case name == "length" && known(input, dict, list, view) != nil:
		return int64(len(input.(*object).items)), true
	case name == "string" && kindOf(input) == "":
		return r.str(input), true
	case name == "json" || name == "tojson":
		return r.json(name, input)
	case name == "yaml":
		return r.yaml(input)
	case !isText:
		return nil, false
	case name == "base64_encode":
		r.reserve(float64(base64.StdEncoding.EncodedLen(len(text))))
		return base64.StdEncoding.EncodeToString([]byte(text)), true
	case name == "indent":
		return r.indent(text, args[0])
	default:
		return r.textMethod(text, name, args)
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

func (*run) test(name string, input any, _ []any) (result any, done bool) {
	_, isText := input.(string)
	switch k := kindOf(input); name {
	case "defined":
		return !isUndefined(input), true
	case "undefined":
		return isUndefined(input), true
	case "none":
		return input == nil, true
	case "string":
		return isText || k == markup, k != other
	default:
		return k == dict, k != other
	}
}

func (r *run) method(name string, owner any, args []any) (result any, done bool) {
	if text, isText := owner.(string); isText {
		return r.textMethod(text, name, args)
	}
	if o := known(owner, dict); o != nil {
		return r.dictMethod(o, name, args)
	}
	return nil, false
}

func (r *run) textMethod(text, name string, args []any) (result any, done bool) {
	switch {
	case (name == "lower" || name == "upper") && utf8.RuneCountInString(text) == len(text):
		r.reserve(float64(len(text)))
		if name == "lower" {
			return strings.ToLower(text), true
		}
		return strings.ToUpper(text), true
	case name == "replace":
		if old, replacement, ok := both[string](args[0], args[1]); ok {
			r.reserve(float64(len(text)) + float64(strings.Count(text, old))*float64(len(replacement)))
			return strings.ReplaceAll(text, old, replacement), true
		}
	}
	return nil, false
}

func (r *run) dictMethod(o *object, name string, args []any) (result any, done bool) {
	if name == "get" {
		key, isText := args[0].(string)
		value, found := o.members[key]
		if !found && len(args) == 2 {
			value = args[1]
		}
		return value, isText
	}
	if name != "keys" && name != "values" && name != "items" {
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
