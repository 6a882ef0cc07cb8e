package jinja

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// Python reaches the Jinja environment that Salt has made for one template. The shim's evaluator.py is the other half.
//
// An operand is a scalar, [number] for an object that Python has, or [number, operation, operands...] for one that it
// is to make. Each result takes the next number. It has a kind, and the whole value if that is Markup, or plain data
// that is small enough. For {{ [app.ports]|sort }}:
//
//	["resolve", "app"]
//		{"kind": "data", "size": 2, "data": {"ports": [80]}, "order": "sorted"}      which is 1
//	["filter", "sort", [2, "list", [3, "getitem", [1], "ports"]], [4, "list"], [5, "dict"]]
//		{"kind": "data", "size": 2, "data": [[80]], "order": "given"}                which is 6
type Python struct {
	// Ask calls a method of the shim's Host.
	Ask func(method string, args ...any) (any, error)
	// Saltenv and Context tell the shim what the variables are.
	Saltenv string
	Context any
}

// maxInline is how many items Python sends with a result without being asked. Each 64 characters count as one.
const maxInline = 256

// A question costs about as much time as Jinja takes to compile a step. So Salt is the faster for a template that asks
// more often than it has steps, as in each pass of a loop. spareQuestions come on top, for Salt's fixed costs.
const spareQuestions = 8

// ask has Python do one operation.
func (r *run) ask(operation string, operands ...any) any {
	return r.askFor(maxInline, operation, operands...)
}

func (r *run) askFor(items int64, operation string, operands ...any) any {
	switch r.asked++; {
	case r.asked > r.maxAsked:
		handOver(r.line, "too many operations that only Python has")
	case r.asked == 1:
		r.send("start_template", r.python.Saltenv, r.python.Context, maxHeld)
	}
	request := python.List(append([]any{operation}, operands...), r.pack)
	o := &object{owner: r.scope}
	released := r.released
	r.released = nil
	answer := r.send("evaluate", request, r.register(o), items, released).(python.Map)
	size, _ := answer.Get("size").(int64)
	r.reserve(float64(size) * itemSize * 2)
	switch o.kind = kind(answer.Get("kind").(string)); o.kind {
	case "data":
		order, _ := answer.Get("order").(string)
		o.order = keyOrder(order)
		return o.fill(answer.Get("data"))
	case markup:
		o.items = []any{answer.Get("data")}
	}
	return o
}

func (r *run) send(method string, args ...any) any {
	answer, err := r.python.Ask(method, args...)
	if err != nil {
		r.fail()
	}
	return answer
}

func (r *run) pack(value any) any {
	o, isObject := value.(*object)
	if !isObject {
		return value
	}
	r.checkUnshared(o)
	if o.number != 0 {
		return []any{o.number}
	}
	return append([]any{r.register(o)}, python.List(o.recipe, r.pack)...)
}

func (r *run) register(o *object) int64 {
	r.numbered++
	o.number, o.owner.numbers = r.numbered, append(o.owner.numbers, r.numbered)
	return o.number
}

// fill returns the object with the content of a dict or a list, or a scalar as it is.
func (o *object) fill(data any) any {
	switch v := data.(type) {
	case python.Map:
		o.kind, o.items, o.members = dict, make([]any, len(v)), make(map[string]any, len(v))
		for i, e := range v {
			o.items[i], o.members[e.Key.(string)] = e.Key, o.part(e.Key, e.Value)
		}
	case []any:
		o.kind, o.items = list, v
		for i, item := range v {
			v[i] = o.part(int64(i), item)
		}
	default:
		return data
	}
	return o
}

func (o *object) part(key, data any) any {
	switch data.(type) {
	case python.Map, []any:
		return (&object{order: o.order, recipe: []any{"getitem", o, key}, owner: o.owner}).fill(data)
	default:
		return data
	}
}
