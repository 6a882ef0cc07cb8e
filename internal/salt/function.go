// Package salt is the bridge's view of Salt: how a function is declared, how
// its arguments are bound, and what it can ask of the job that called it. It
// knows nothing of Kubernetes.
package salt

import (
	"context"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// A Loader is the part of Salt that offers a function.
type Loader string

// The loaders. Each is also the folder of the shim that its modules go into.
const (
	// Modules are execution functions.
	Modules Loader = "modules"
	// States are state functions. Their handlers return an Outcome.
	States Loader = "states"
	// Resources are execution functions of a job that is aimed at a resource.
	Resources Loader = "resources"
	// Hooks are called by the shim's own code, and are invisible to users.
	Hooks Loader = "hooks"
)

// An Effect says what a function does to the world, and so what dry_run=True
// and test=True mean to it.
type Effect int

const (
	// Irreversible functions cannot be previewed, and refuse both arguments.
	// It is the zero value, so that a careless declaration errs towards safety.
	Irreversible Effect = iota
	// Previewable functions write, unless Call.DryRun is set.
	Previewable
	// ReadOnly functions change nothing, so the arguments make no difference.
	ReadOnly
)

// A Function is the one declaration of something that Salt can call. The
// shim's def and the reference page are generated from it.
type Function struct {
	Loader Loader
	// Name is Salt's name for it, as in "kubernetes.apply".
	Name string
	// Doc opens with a one-line summary.
	Doc string
	// Example is a command line, or for a state a piece of SLS.
	Example string
	// Params are the signature, in order.
	Params []Param
	// Keywords are taken by name only, through **kwargs.
	Keywords []Param
	// Strict leaves **kwargs out, so that Salt refuses any other keyword.
	Strict bool
	// IgnoresUnknown warns of an unknown keyword, where any other function refuses it. It is
	// only for the functions of saltext-kubernetes, whose callers count on that.
	IgnoresUnknown bool
	Effect         Effect
	// Family, if set, gives functions that differ only in their kind one section of the reference.
	Family Family
	// Choose, if set, picks the function that takes the call instead, by its arguments.
	Choose func(given python.Map) Function
	Run    Handler
}

// A Family names and describes a group of functions.
type Family struct{ Name, Doc string }

// A Param is one parameter of a Function.
type Param struct {
	Name     string
	Type     Type
	Required bool
	// Default stands in for an argument that is left out or None.
	Default any
	None    NoneRule
	Help    string
	// Unlisted keeps a keyword out of the function's help, when a page of the manual covers it.
	Unlisted bool
}

// A NoneRule says what an argument of None means.
type NoneRule int

const (
	// NoneIsLeftOut treats None as if the argument had not been given.
	NoneIsLeftOut NoneRule = iota
	// NoneIsAllowed lets None satisfy a required parameter.
	NoneIsAllowed
	// NoneIsRefused is for a default that a missing pillar value must not select. It refuses NoneText too.
	NoneIsRefused
	// NoneIsAValue gives None{}, for a keyword to which None means something.
	NoneIsAValue
)

// None is the argument of a parameter with NoneIsAValue.
type None struct{}

// WithDefault returns the parameter with another default.
func (p Param) WithDefault(value any) Param {
	p.Default = value
	return p
}

// Includes reports whether one of params has p's name.
func Includes(params []Param, p Param) bool {
	return slices.ContainsFunc(params, func(q Param) bool { return q.Name == p.Name })
}

// Arrange splits params into a signature and keywords. layout names those of
// the signature, in order; a "!" after a name leaves out its default. A name
// that params lack is skipped.
func Arrange(layout string, params []Param) (signature, keywords []Param) {
	keywords = slices.Clone(params)
	for word := range strings.FieldsSeq(layout) {
		name, required := strings.CutSuffix(word, "!")
		i := slices.IndexFunc(keywords, func(p Param) bool { return p.Name == name })
		if i < 0 {
			continue
		}
		p := keywords[i]
		if required && p.None == NoneIsLeftOut {
			p.None = NoneIsAllowed
		}
		if p.None == NoneIsRefused && p.Default == nil && !required && !p.Required {
			p.None = NoneIsLeftOut // in a signature the two cannot be told apart
		}
		p.Required = p.Required || required
		signature, keywords = append(signature, p), slices.Delete(keywords, i, i+1)
	}
	return signature, keywords
}

// Module is the part of the function's name before the dot.
func (f Function) Module() string {
	module, _, _ := strings.Cut(f.Name, ".")
	return module
}

// Key tells the function from all others on the wire.
func (f Function) Key() string { return string(f.Loader) + ":" + f.Name }

// AllKeywords returns Keywords, and the two that ask for a preview where the
// function does not list them.
func (f Function) AllKeywords() []Param {
	if f.Strict {
		return nil
	}
	keywords := slices.Clone(f.Keywords)
	for _, p := range []Param{DryRun, test} {
		if !Includes(f.Params, p) && !Includes(f.Keywords, p) {
			keywords = append(keywords, p)
		}
	}
	return keywords
}

// DryRun is the parameter that asks for a preview. Every function takes it as
// a keyword; list it in Params to give it a position.
var DryRun = Param{Name: "dry_run", Type: Bool, Default: false, Help: "Check and predict the result, but change nothing."}

var test = Param{Name: "test", Type: Bool, Default: false, Help: "The same as `dry_run`."}

// AsksForPreview reports whether p is dry_run or test.
func AsksForPreview(p Param) bool { return p.Name == DryRun.Name || p.Name == test.Name }

// Without returns params less some.
func Without(params []Param, unwanted ...Param) []Param {
	return slices.DeleteFunc(slices.Clone(params), func(p Param) bool { return Includes(unwanted, p) })
}

// A Handler carries out a call.
type Handler = func(context.Context, *Call) (any, error)
