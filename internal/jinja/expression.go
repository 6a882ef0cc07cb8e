package jinja

import (
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// The rules run from the loosest binding to the tightest.

func constant(value any) expr { return func(*run) any { return value } }

func evaluate(r *run, exprs []expr) []any {
	return python.List(exprs, func(e expr) any { return e(r) })
}

func (p *parser) expression() expr {
	defer p.nest()()
	before := p.variables
	then := p.or()
	if !p.operator("if") {
		return then
	}
	p.variables = before // only the condition is sure to be read
	condition := p.or()
	defer func(read int) { p.variables = read }(p.variables)
	otherwise := func(r *run) any { return r.describe(blank, nil, "blank") }
	if p.accept("else") {
		otherwise = p.expression()
	}
	return func(r *run) any {
		if r.truth(condition(r)) {
			return then(r)
		}
		return otherwise(r)
	}
}

func (p *parser) or() expr  { return p.shortCircuit("or", true, p.and) }
func (p *parser) and() expr { return p.shortCircuit("and", false, p.not) }

// shortCircuit gives the first operand whose truth is decisive, or else the last.
func (p *parser) shortCircuit(operator string, decisive bool, operand func() expr) expr {
	left := operand()
	if !p.operator(operator) {
		return left
	}
	defer func(read int) { p.variables = read }(p.variables) // the right may never be read
	right := p.shortCircuit(operator, decisive, operand)
	return func(r *run) any {
		if value := left(r); r.truth(value) == decisive {
			return value
		}
		return right(r)
	}
}

func negated(e expr) expr { return func(r *run) any { return !r.truth(e(r)) } }

func (p *parser) not() expr {
	if p.operator("not") {
		return negated(p.not())
	}
	return p.comparison()
}

func (p *parser) comparison() expr {
	left := p.sum()
	if p.operator("not", "in") {
		return negated(binary("in", left, p.sum()))
	}
	for _, operator := range []string{"==", "!=", "<", "<=", ">", ">=", "in"} {
		if p.operator(operator) {
			return binary(operator, left, p.sum())
		}
	}
	return left
}

func (p *parser) sum() expr     { return p.chain(p.concat, "+", "-") }
func (p *parser) concat() expr  { return p.chain(p.product, "~") }
func (p *parser) product() expr { return p.chain(p.filtered, "*", "/", "//", "%") }

func (p *parser) chain(operand func() expr, operators ...string) expr {
	before := p.variables
	left := operand()
	for {
		operator := p.tokens[0].text
		if !slices.Contains(operators, operator) || !p.operator(operator) {
			return left
		}
		left = binary(operator, left, operand())
		if operator == "*" && p.variables == before {
			p.shares = p.line
		}
	}
}

func binary(operator string, left, right expr) expr {
	return func(r *run) any { return r.operate(operator, left(r), right(r)) }
}

func (p *parser) filtered() expr {
	before := p.variables
	value := p.unary()
	for {
		switch {
		case p.operator("|"):
			if slices.Contains(unfoldable, p.tokens[0].text) {
				p.checkVaries(before, "the filter '"+p.tokens[0].text+"'")
			}
			value = p.filter(value)
		case p.operator("is", "not"):
			value = negated(p.test(value))
		case p.operator("is"):
			value = p.test(value)
		default:
			return value
		}
	}
}

func (p *parser) unary() expr {
	if !p.operator("-") {
		return p.postfix()
	}
	operand := p.unary()
	return func(r *run) any { return r.negate(operand(r)) }
}

func (p *parser) postfix() expr {
	before := p.variables
	value := p.primary()
	for {
		switch {
		case p.operator("."):
			value = p.dotted(value)
		case p.operator("["):
			value = p.subscript(value)
		case p.at("("):
			p.decline("a call of a macro, or of a function that only Salt runs")
		default:
			return value
		}
		p.checkVaries(before, "a part")
	}
}

func (p *parser) dotted(owner expr) expr {
	if index, isNumber := p.tokens[0].value.(int64); isNumber {
		p.next()
		return func(r *run) any { return r.item(owner(r), index) }
	}
	name := p.word()
	if p.operator("(") {
		return p.method(owner, name)
	}
	return func(r *run) any { return r.attribute(owner(r), name) }
}

func (p *parser) subscript(owner expr) expr {
	var parts []expr
	for more := true; more && len(parts) < 3; more = len(parts) < 3 && p.accept(":") {
		if p.at(":") || p.at("]") && parts != nil {
			parts = append(parts, constant(nil))
		} else {
			parts = append(parts, p.expression())
		}
	}
	p.expect("]")
	if len(parts) == 1 {
		return func(r *run) any { return r.item(owner(r), parts[0](r)) }
	}
	return func(r *run) any {
		return r.ask("operator", "getitem", owner(r), r.describe(other, nil, "slice", evaluate(r, parts)...))
	}
}

var constants = map[string]any{"true": true, "True": true, "false": false, "False": false, "none": nil, "None": nil}

func (p *parser) primary() expr {
	t := p.tokens[0]
	value, isConstant := constants[t.text]
	switch {
	case t.kind == literal:
		return constant(p.next().value)
	case isConstant:
		p.next()
		return constant(value)
	case p.accept("("):
		return p.parenthesised()
	case p.accept("["):
		return p.sequence("list", "]", nil)
	case p.accept("{"):
		return p.dict()
	case p.frame.inLoop && p.accept("loop", "."):
		return p.loopAttribute()
	case p.at("salt"):
		return p.saltFunction()
	case p.at("range", "("), p.at("dict", "("), p.at("raise", "("):
		return p.globalFunction()
	}
	name := p.name()
	p.frame.read[name] = true
	p.variables++
	return func(r *run) any { return r.variable(name) }
}

func (p *parser) parenthesised() expr {
	if p.at(")") {
		return p.sequence("tuple", ")", nil)
	}
	first := p.expression()
	if p.accept(")") {
		return first
	}
	p.expect(",")
	return p.sequence("tuple", ")", []expr{first})
}

func (p *parser) sequence(typeName, closing string, items []expr) expr {
	p.separated(closing, func() { items = append(items, p.expression()) })
	if typeName == "tuple" {
		p.shares = p.line
	}
	return func(r *run) any { return r.newList(typeName, evaluate(r, items)) }
}

func (p *parser) dict() expr {
	var items []expr
	p.separated("}", func() {
		items = append(items, p.expression())
		p.expect(":")
		items = append(items, p.expression())
	})
	return func(r *run) any { return r.newDict(evaluate(r, items)) }
}

func (p *parser) loopAttribute() expr {
	p.variables++
	read := loopAttributes[p.word()]
	if read == nil {
		p.decline("an attribute of 'loop' other than %v", slices.Sorted(maps.Keys(loopAttributes)))
	}
	return func(r *run) any { return read(r.scope.pass) }
}
