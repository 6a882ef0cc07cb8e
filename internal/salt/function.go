// Package salt is the bridge's view of Salt: how a function is declared, how
// its arguments are bound, and what it can ask of the job that called it. It
// knows nothing of Kubernetes.
package salt

import (
	"cmp"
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
	// Runners run on the master.
	Runners Loader = "runners"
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
	// Loader may be left to Loader.Join.
	Loader Loader
	// Name is Salt's name for it, as in "kubernetes.apply".
	Name string
	// Doc opens with a one-line summary.
	Doc string
	// Example is a command line, or for a state a piece of SLS.
	Example string
	// Params are the signature, in order.
	Params Params
	// Keywords are taken by name only, through **kwargs.
	Keywords Params
	// Strict leaves **kwargs out, so that Salt refuses any other keyword.
	Strict bool
	// IgnoresUnknown warns of an unknown keyword, where any other function refuses it. It is
	// only for the functions of saltext-kubernetes, whose callers count on that.
	IgnoresUnknown bool
	Effect         Effect
	Redaction      Redaction
	// ShowsSecretsIf, if set, is the parameter with which a caller asks for ShowsSecrets instead.
	ShowsSecretsIf Param[bool]
	// Outputter, if set, is one of ours that shows the result, wherever the caller has it.
	Outputter string
	// Family, if set, gives functions that differ only in their kind one section of the reference.
	Family Family
	// Choose, if set, picks the function that takes the call instead, by its arguments.
	Choose func(given python.Map) Function
	Run    Handler
}

// A Family names and describes a group of functions.
type Family struct{ Name, Doc string }

// Join returns some lists of functions as one, with the loader set on those that name none.
func (l Loader) Join(lists ...[]Function) []Function {
	all := slices.Concat(lists...)
	for i := range all {
		all[i].Loader = cmp.Or(all[i].Loader, l)
	}
	return all
}

// Module is the part of the function's name before the dot.
func (f Function) Module() string {
	module, _, _ := strings.Cut(f.Name, ".")
	return module
}

// Key tells the function from all others on the wire.
func (f Function) Key() string { return string(f.Loader) + ":" + f.Name }

// AllKeywords returns Keywords, and those of Preview that the function does not list.
func (f Function) AllKeywords() Params {
	if f.Strict {
		return nil
	}
	return List(f.Keywords, Preview.Without(f.Params, f.Keywords))
}

// A Handler carries out a call.
type Handler = func(context.Context, *Call) (any, error)

// An Outcome is what a state's handler returns. With an error beside it the
// state fails, and Changes says what was done before that.
type Outcome struct {
	Comment string
	Changes map[string]any
	// Undecided says that a preview cannot tell whether the state would succeed.
	Undecided bool
}

// IsUnchanged reports an outcome that has no changes, and no doubt of that.
func (o Outcome) IsUnchanged() bool { return len(o.Changes) == 0 && !o.Undecided }

// result derives a state's result: true, false or None. So no state can claim success for a mere prediction.
func (o Outcome) result(dryRun bool, err error) (result any, comment string) {
	switch {
	case err != nil:
		return false, err.Error()
	case dryRun && (len(o.Changes) > 0 || o.Undecided):
		return nil, o.Comment
	default:
		return true, o.Comment
	}
}
