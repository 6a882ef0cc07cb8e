package jinja

import (
	"fmt"
	"slices"
	"strings"
)

// unknownSyntax covers mistakes too, which Salt then reports.
const unknownSyntax = "syntax that only Salt reads"

// An expr is a translated expression or statement.
type expr func(r *run) any

// A program is a translated template.
type program struct {
	// source is for pongo2, and calls steps by their numbers.
	source strings.Builder
	steps  []step
}

type step struct {
	line int
	do   expr
}

// A parser follows Jinja's own, rule for rule, over a part of its grammar.
type parser struct {
	program
	folding
	tokens []token
	// tag is the name of the one being read, and line where it starts.
	tag                 string
	line                int
	nesting, operations int
	frame               *frame
	// bound are the names that the context or any tag gives a value.
	bound map[string]bool
	// called are the globals, by name, that are taken to be Salt's own.
	called []token
}

// A frame is the top level or a loop, as far as it has been read.
type frame struct {
	outer  *frame
	inLoop bool
	// set are the names that it binds, and readInside those that its loops read.
	set, read, readInside map[string]bool
}

func translate(text string, given []string) *program {
	p := &parser{tokens: lex(text), bound: map[string]bool{}}
	for _, name := range given {
		p.bound[name] = true
	}
	p.inFrame(nil, func() { p.body() })
	for _, global := range p.called {
		if p.bound[global.text] {
			handOver(global.line, fmt.Sprintf("a variable hides '%s'", global.text))
		}
	}
	p.checkAnchors()
	return &p.program
}

// emit adds a step, and pongo2 source in which %d is the step's number.
func (p *parser) emit(format string, do expr) {
	fmt.Fprintf(&p.source, format, len(p.steps))
	p.steps = append(p.steps, step{p.line, do})
}

func (p *parser) decline(format string, args ...any) {
	handOver(p.tokens[0].line, fmt.Sprintf(format, args...))
}

func (p *parser) next() token {
	t := p.tokens[0]
	if t.kind != endOfFile {
		p.tokens = p.tokens[1:]
	}
	return t
}

// at reports whether these words or symbols come next.
func (p *parser) at(texts ...string) bool {
	isText := func(t token, text string) bool { return t.kind != plainText && t.text == text }
	return len(texts) < len(p.tokens) && slices.EqualFunc(p.tokens[:len(texts)], texts, isText)
}

func (p *parser) accept(texts ...string) bool {
	found := p.at(texts...)
	if found {
		p.tokens = p.tokens[len(texts):]
	}
	return found
}

func (p *parser) expect(texts ...string) {
	if !p.accept(texts...) {
		p.decline(unknownSyntax)
	}
}

// operator is accept for what makes an expression's tree deeper.
func (p *parser) operator(texts ...string) bool {
	if !p.accept(texts...) {
		return false
	}
	p.operations++
	if p.operations > maxOperations {
		p.decline("more than %d operations in one tag", maxOperations)
	}
	return true
}

// nest counts a level of blocks or brackets, until its result is called.
func (p *parser) nest() (leave func()) {
	p.nesting++
	if p.nesting > maxNesting {
		p.decline("more than %d levels of nesting", maxNesting)
	}
	return func() { p.nesting-- }
}

// separated reads items with commas between, and perhaps after, up to a closing symbol.
func (p *parser) separated(closing string, item func()) {
	for !p.accept(closing) {
		item()
		if !p.at(closing) {
			p.expect(",")
		}
	}
}

func (p *parser) word() string {
	if p.tokens[0].kind != word {
		p.decline(unknownSyntax)
	}
	return p.next().text
}

// reserved are the words with a meaning to Jinja, even if it also takes them for names.
var reserved = strings.Fields(
	"and or not in is if else recursive with without loop self true false none True False None")

func (p *parser) name() string {
	name := p.word()
	if slices.Contains(reserved, name) {
		p.decline("'%s' as a variable", name)
	}
	return name
}

// bind notes that the current frame gives a name a value.
func (p *parser) bind(name string) {
	// Jinja then hides the context's value from that loop.
	if p.frame.readInside[name] && !p.frame.set[name] {
		p.decline("'%s' is read in a loop, and set only after it", name)
	}
	p.frame.set[name], p.bound[name] = true, true
}

// inFrame reads a part of the template that has variables of its own, starting with targets.
func (p *parser) inFrame(targets []string, read func()) {
	f := &frame{outer: p.frame, set: map[string]bool{}, read: map[string]bool{}, readInside: map[string]bool{}}
	f.inLoop = targets != nil || f.outer != nil && f.outer.inLoop
	p.frame = f
	for _, name := range targets {
		p.bind(name)
	}
	read()
	p.frame = f.outer
	for name := range f.read {
		if f.outer != nil && !slices.Contains(targets, name) {
			f.outer.read[name], f.outer.readInside[name] = true, true
		}
	}
}

// Jinja's compiler folds constant expressions, which shows in three ways. It fails on a result that is undefined or
// infinite, even in a branch that is never taken. It shares equal tuples. And it unshares the items of a repeated list.
// |yaml writes anchors for shared values, so the last two change its output.

// unfoldable are the filters whose result, for a constant, may be undefined, infinite or a tuple.
var unfoldable = []string{"first", "last", "float", "load_json", "load_yaml", "to_num", "batch", "slice", "zip"}

// folding is what a parser notes in order to hand such templates over.
type folding struct {
	// variables counts the reads so far that keep an expression from being folded.
	variables int
	// dumps and shares are the lines of a |yaml, and of a tuple or a product of constants.
	dumps, shares int
}

// checkVaries declines an operation whose input is constant: no variable has been read since the count was before.
func (p *parser) checkVaries(before int, what string) {
	if p.variables == before {
		p.decline("%s of a constant", what)
	}
}

func (f folding) checkAnchors() {
	if f.dumps > 0 && f.shares > 0 {
		handOver(f.shares, "tuples or a product, to which the filter 'yaml' may give anchors")
	}
}
