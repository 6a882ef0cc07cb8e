package jinja

import "slices"

// body reads up to one of the tags in ends, and returns its name. With none, it reads to the end.
func (p *parser) body(ends ...string) string {
	for {
		t := p.next()
		p.tag, p.line, p.operations = "", t.line, 0
		switch {
		case t.kind == endOfFile && ends == nil:
			return ""
		case t.kind == endOfFile:
			p.decline(unknownSyntax)
		case t.kind == plainText:
			if t.text != "" {
				p.emit("{{ write(%d) }}", constant(t.text))
			}
		case t.text == "{{":
			value := p.expression()
			p.expect("}}")
			p.emit("{{ write(%d) }}", func(r *run) any { return r.print(value(r)) })
		default:
			p.tag = p.word()
			if slices.Contains(ends, p.tag) {
				return p.tag
			}
			p.statement(p.tag)
			p.expect("%}")
		}
	}
}

// block reads the end of an opening tag, and the body after it.
func (p *parser) block(ends ...string) string {
	defer p.nest()()
	p.expect("%}")
	return p.body(ends...)
}

// effect adds a step that prints nothing.
func (p *parser) effect(do func(r *run)) {
	p.emit("{{ write(%d) }}", func(r *run) any { do(r); return "" })
}

func (p *parser) statement(tag string) {
	switch tag {
	case "if":
		p.ifTag()
	case "for":
		p.forTag()
	case "set":
		p.setTag()
	default:
		p.decline("the tag '%s'", tag)
	}
}

func (p *parser) ifTag() {
	tag := "if"
	for tag == "if" || tag == "elif" {
		condition := p.or()
		p.emit("{%% "+tag+" holds(%d) %%}", func(r *run) any { return r.truth(condition(r)) })
		tag = p.block("elif", "else", "endif")
	}
	if tag == "else" {
		p.source.WriteString("{% else %}")
		p.block("endif")
	}
	p.source.WriteString("{% endif %}")
}

func (p *parser) forTag() {
	targets := p.targets()
	p.expect("in")
	sequence := p.or()
	var condition expr
	if p.accept("if") {
		p.inFrame(targets, func() {
			p.frame.inLoop = false // 'loop' would be an outer loop's, or an error
			condition = p.expression()
		})
	}
	passes := func(r *run) any { return r.passes(targets, sequence(r), condition) }
	p.emit("{%% for pass in passes(%d) %%}{{ enter(pass) }}", passes)
	var end string
	p.inFrame(targets, func() { end = p.block("else", "endfor") })
	p.effect((*run).leave)
	if end == "else" {
		p.source.WriteString("{% empty %}")
		p.effect(func(r *run) { r.enter(nil) })
		p.inFrame(nil, func() { p.block("endfor") })
		p.effect((*run).leave)
	}
	p.source.WriteString("{% endfor %}")
}

func (p *parser) targets() []string {
	names := []string{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) setTag() {
	targets := p.targets()
	if !p.accept("=") {
		p.decline("'set' of a block or an attribute")
	}
	value := p.expression()
	for _, name := range targets {
		p.bind(name)
	}
	p.effect(func(r *run) { r.assign(targets, value(r)) })
}
