package jinja

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/flosch/pongo2/v6"
)

// A run is one rendering of a program.
type run struct {
	ctx    context.Context
	python Python
	// context stands for the variables that the template is given, which stay in Python.
	context *object
	scope   *scope
	line    int

	// asked counts the questions to Python.
	asked, maxAsked int
	// numbered counts Python's objects, and released are those that it may forget.
	numbered int64
	released []any

	written, passed int
	deadline        time.Time
}

func newRun(ctx context.Context, python Python) *run {
	top := &scope{variables: map[string]any{}}
	return &run{ctx: ctx, python: python, context: &object{owner: top}, scope: top, deadline: time.Now().Add(maxTime)}
}

// noFiles is pongo2's loader.
type noFiles struct{}

func (noFiles) Abs(_, name string) string     { return name }
func (noFiles) Get(string) (io.Reader, error) { return nil, fs.ErrPermission }

func (r *run) execute(p *program) (string, error) {
	// A set of its own, since pongo2's are not safe to share.
	source := "{% autoescape off %}" + p.source.String() + "{% endautoescape %}"
	template, err := pongo2.NewSet("jinja", noFiles{}).FromString(source)
	if err != nil {
		return "", fmt.Errorf("internal error in the translation for pongo2: %w", err)
	}
	r.maxAsked = len(p.steps) + spareQuestions
	do := func(i int) any {
		r.line = p.steps[i].line
		r.checkTime()
		return p.steps[i].do(r)
	}
	return template.Execute(pongo2.Context{
		"write":  func(i int) string { return r.write(do(i).(string)) },
		"holds":  func(i int) bool { return do(i).(bool) },
		"passes": func(i int) []*pass { return do(i).([]*pass) },
		"enter":  func(p *pass) string { r.begin(p); return "" },
	})
}

func (r *run) write(text string) string {
	r.written += len(text)
	if r.written > maxOutput {
		r.refuse("the output is larger than the limit of %d MiB", maxOutput>>20)
	}
	return text
}

func (r *run) checkTime() {
	if err := r.ctx.Err(); err != nil {
		panic(exit{err})
	}
	if time.Now().After(r.deadline) {
		r.refuse("rendering takes longer than the limit of %.0f s", maxTime.Seconds())
	}
}

// itemSize is about what an item of a sequence takes, in bytes.
const itemSize = 32

// reserve counts bytes that are about to be made, until the scope ends. A float cannot overflow.
func (r *run) reserve(size float64) {
	r.scope.held += size
	if r.scope.held > maxHeld {
		r.refuse("the template's values are larger than the limit of %d MiB", maxHeld>>20)
	}
}

func (r *run) refuse(format string, args ...any) {
	panic(exit{fmt.Errorf("line %d: %s", r.line, fmt.Sprintf(format, args...))})
}

// fail ends the run. Salt starts again, and reports the error itself.
func (r *run) fail() { handOver(r.line, "an expression that failed here") }
