package jinja

import "slices"

// A scope holds the variables of the top level, or of one pass of a loop.
// Nothing that is made in a scope can get out of it.
type scope struct {
	outer     *scope
	variables map[string]any
	pass      *pass
	// held are the bytes that it and its outer scopes have made.
	held float64
	// numbers are those of its objects in Python.
	numbers []any
}

// A pass is one iteration of a loop.
type pass struct {
	index, length int64
	targets       []string
	item          any
	sequence      any
	line          int
}

var loopAttributes = map[string]func(p *pass) any{
	"index":     func(p *pass) any { return p.index + 1 },
	"index0":    func(p *pass) any { return p.index },
	"revindex":  func(p *pass) any { return p.length - p.index },
	"revindex0": func(p *pass) any { return p.length - p.index - 1 },
	"first":     func(p *pass) any { return p.index == 0 },
	"last":      func(p *pass) any { return p.index == p.length-1 },
	"length":    func(p *pass) any { return p.length },
}

// passes returns a pass for each item of a loop that meets its condition, if it has one.
func (r *run) passes(targets []string, sequence any, condition expr) []*pass {
	items := r.each(sequence, maxPasses-r.passed)
	r.passed += len(items)
	if r.passed > maxPasses {
		r.refuse("the loops take more than the limit of %d passes", maxPasses)
	}
	passes := make([]*pass, len(items))
	for i, item := range items {
		passes[i] = &pass{targets: targets, item: item, sequence: sequence, line: r.line}
	}
	if condition != nil {
		passes = slices.DeleteFunc(passes, func(p *pass) bool {
			r.checkTime()
			r.begin(p)
			defer r.leave()
			return !r.truth(condition(r))
		})
	}
	for i, p := range passes {
		p.index, p.length = int64(i), int64(len(passes))
	}
	return passes
}

func (r *run) begin(p *pass) {
	r.line = p.line
	r.enter(p)
	r.assign(p.targets, p.item)
}

// enter opens a scope. That of a loop's else has no pass, and so keeps the outer one.
func (r *run) enter(p *pass) {
	if p == nil {
		p = r.scope.pass
	}
	r.scope = &scope{outer: r.scope, variables: map[string]any{}, pass: p, held: r.scope.held}
}

func (r *run) leave() {
	r.released = append(r.released, r.scope.numbers...)
	r.scope = r.scope.outer
}

// within makes objects that live as long as an outer scope.
func (r *run) within(s *scope, do func()) {
	inner := r.scope
	r.scope = s
	defer func() { r.scope = inner }()
	do()
}

func (r *run) assign(targets []string, value any) {
	values := []any{value}
	if len(targets) > 1 {
		values = r.each(value, len(targets))
	}
	if len(values) != len(targets) {
		r.fail()
	}
	for i, name := range targets {
		r.scope.variables[name] = values[i]
	}
}

// checkUnshared stops at an iterator that a running loop may have drained, where Python's would not have yet.
func (r *run) checkUnshared(o *object) {
	for s := r.scope; o.kind == iterator && s != nil && s != o.owner; s = s.outer {
		if s.pass != nil && kindOf(s.pass.sequence) == iterator {
			handOver(r.line, "a generator from outside, in a loop over one")
		}
	}
}
