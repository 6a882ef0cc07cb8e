package jinja

import (
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// Python reaches the Jinja environment that Salt has made for one template. The shim's evaluator.py is the other half.
//
// An operand is a scalar, [number] for an object that Python has, or [number, operation, operands...] for one that it
// is to make. A result is a scalar, [kind] for an object whose content stays in Python, or [kind, items]; its objects
// take the next numbers, each before its items. For {{ [app]|yaml }}:
//
//	["resolve", "app"]
//		["dict", ["ports", ["list", [80]]]]      app is now 1, and its ports 2
//	["filter", "yaml", [3, "list", [1]], [4, "list"], [5, "dict"]]
//		["markup", ["[{ports: [80]}]"]]          which is 6
type Python struct {
	// Ask calls a method of the shim's Host.
	Ask func(method string, args ...any) (any, error)
	// Saltenv is where imports are found, and Context tells the shim what the variables are.
	Saltenv string
	Context any
	// Seen may be shared by the templates of a job.
	Seen *Seen
}

// Seen caches large results by the digest of their content. So Python sends each only once, and none is stale, even
// though a job may change pillar and grains at any time.
type Seen struct {
	mu      sync.Mutex
	results map[string]any
	size    int64
}

// maxInline is how many items Python sends with a result without being asked. Each 64 characters count as one.
const maxInline = 256

// ask has Python do one operation.
func (r *run) ask(operation string, operands ...any) any {
	return r.askFor(maxInline, operation, operands...)
}

// askChanging is ask for what runs other templates or changes its arguments.
func (r *run) askChanging(operation string, operands ...any) any {
	r.epoch++
	r.committed = true
	return r.ask(operation, operands...)
}

func (r *run) askFor(items int64, operation string, operands ...any) any {
	if !r.started {
		r.started = true
		r.send("start_template", r.python.Saltenv, r.python.Context, maxInline)
	}
	request := python.List(append([]any{operation}, operands...), r.pack)
	answer := r.send("evaluate", request, r.numbered+1, items, r.released).([]any)
	r.released = nil
	result, size := answer[0], answer[1].(int64)
	r.reserve(float64(size) * itemSize * 2)
	if size > maxInline {
		result = r.large(result.(string), size)
	}
	return r.unpack(result)
}

// end lets Python close the connection that an import may have opened.
func (r *run) end() {
	if r.committed {
		_, _ = r.python.Ask("end_template") // which changes nothing about the output
	}
}

func (r *run) send(method string, args ...any) any {
	answer, err := r.python.Ask(method, args...)
	if err != nil {
		r.fail(err)
	}
	return answer
}

// large returns the last result, of which Python has sent the digest.
func (r *run) large(digest string, size int64) any {
	seen := r.python.Seen
	seen.mu.Lock()
	defer seen.mu.Unlock()
	if result, found := seen.results[digest]; found {
		return result
	}
	if seen.results == nil || (seen.size+size)*itemSize*2 > maxHeld {
		seen.results, seen.size = map[string]any{}, 0
	}
	seen.results[digest] = r.send("last_result")
	seen.size += size
	return seen.results[digest]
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

func (r *run) unpack(result any) any {
	parts, isObject := result.([]any)
	if !isObject {
		return result
	}
	o := &object{kind: kind(parts[0].(string)), epoch: r.epoch, owner: r.scope}
	r.register(o)
	if len(parts) == 1 {
		return o
	}
	o.items = []any{}
	for _, item := range parts[1].([]any) {
		o.items = append(o.items, r.unpack(item))
	}
	if o.kind == dict {
		o.setMembers(o.items)
	}
	return o
}
