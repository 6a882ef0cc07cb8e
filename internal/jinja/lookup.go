package jinja

import (
	"slices"
	"strings"
)

type lookup struct {
	operation string
	key       any
}

// dictMethods hide a key from d.name, and stand in for a missing one in d[name].
var dictMethods = strings.Fields("clear copy fromkeys get items keys move_to_end pop popitem setdefault update values")

func mayBeAttribute(name string) bool {
	return strings.HasPrefix(name, "_") || slices.Contains(dictMethods, name)
}

// variable looks in the template's scopes, and then in its context.
func (r *run) variable(name string) any {
	for s := r.scope; s != nil; s = s.outer {
		if value, found := s.variables[name]; found {
			return value
		}
	}
	return r.fetch(r.context, "resolve", name)
}

// attribute is owner.name.
func (r *run) attribute(owner any, name string) any {
	if known(owner, dict) != nil && !mayBeAttribute(name) {
		return r.item(owner, name)
	}
	return r.fetch(owner, "getattr", owner, name)
}

// item is owner[key].
func (r *run) item(owner, key any) any {
	switch k := key.(type) {
	case string:
		if o := known(owner, dict); o != nil {
			if value, found := o.members[k]; found {
				return value
			}
			if !mayBeAttribute(k) {
				return r.describe(undefined, nil, "undefined", owner, k)
			}
		}
	case int64:
		if o := known(owner, list); o != nil {
			if size := int64(len(o.items)); k >= -size && k < size {
				return o.items[(k+size)%size]
			}
		}
	}
	return r.fetch(owner, "getitem", owner, key)
}

// fetch asks Python for a part of owner, whose key is the last operand. It
// remembers the answer, since a loop tends to ask again.
func (r *run) fetch(owner any, operation string, operands ...any) any {
	o, _ := owner.(*object)
	asked := lookup{operation, operands[len(operands)-1]}
	if _, isText := asked.key.(string); o == nil || !isText {
		return r.ask(operation, operands...)
	}
	if o.fetched == nil {
		o.fetched = map[lookup]any{}
	}
	if _, found := o.fetched[asked]; !found {
		r.within(o.owner, func() { o.fetched[asked] = r.ask(operation, operands...) })
	}
	return o.fetched[asked]
}

// each returns what a loop over value would yield, or more than limit of it.
func (r *run) each(value any, limit int) []any {
	if o := known(value, dict, list, view); o != nil {
		return o.items
	}
	o := known(r.askFor(2*maxPasses, "each", value, int64(limit+1)), list)
	if o == nil {
		handOver(r.line, "a loop over more than plain data")
	}
	return o.items
}
