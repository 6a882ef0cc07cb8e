package modules

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of functions and states about one kind.
var (
	Name = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The object's name."}
	// InNamespace refuses None, which is what a missing pillar value renders to.
	InNamespace = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused,
		Help: "The namespace, if the kind has them."}
)

// A Verb declares one function or state for every kind. In its texts KIND
// stands for the kind as function names spell it, and KINDS for the plural.
type Verb struct {
	Loader salt.Loader
	Name   string
	Doc    string
	// Example returns an example of a function that is otherwise complete.
	Example func(f salt.Function) string
	// Layout is the usual signature, as for salt.Arrange. Irregular has the others.
	Layout    string
	Irregular map[string]string
	// Params returns what a kind takes, besides its namespace and the connection.
	Params func(row registry.Row) []salt.Param
	Effect salt.Effect
	Run    func(ctx context.Context, call *salt.Call, t Target) (any, error)
}

// ForEachKind returns the verb's functions.
func (v Verb) ForEachKind() []salt.Function {
	var functions []salt.Function
	for _, row := range registry.Typed() {
		functions = append(functions, v.For(row))
	}
	return functions
}

// For returns the verb's function for one kind.
func (v Verb) For(row registry.Row) salt.Function {
	params := v.Params(row)
	if !row.ClusterScoped {
		params = append(params, InNamespace)
	}
	f := salt.Function{
		Loader: v.Loader,
		Name:   strings.NewReplacer("KINDS", row.Plural(), "KIND", row.Name).Replace(v.Name),
		Doc:    strings.ReplaceAll(v.Doc, "KIND", row.Kind),
		Family: salt.Family{Name: v.Name, Doc: v.Doc},
		Effect: v.Effect,
		Run: connected(func(ctx context.Context, call *salt.Call, c *cluster.Client) (any, error) {
			ref := cluster.ResourceOf(row).Ref(given[string](call.Args, InNamespace), given[string](call.Args, Name))
			return v.Run(ctx, call, Target{c, row, ref})
		}),
	}
	keywords := connection.Keywords
	if salt.Includes(params, Template) {
		keywords = TemplateKeywords
	}
	f.Params, f.Keywords = salt.Arrange(cmp.Or(v.Irregular[row.Name], v.Layout), slices.Concat(params, keywords))
	if f.Example = v.Example(f); row.GroupKind() == registry.CRD { // whose name is its plural and its group
		f.Example = strings.NewReplacer("name=web", "name=widgets.example.com", "web:", "widgets.example.com:").Replace(f.Example)
	}
	return f
}

// commandLineWith returns examples that give each required argument, and then more.
func commandLineWith(more string) func(salt.Function) string {
	values := map[string]string{Name.Name: "web", InNamespace.Name: "shop"}
	return func(f salt.Function) string {
		words := []string{"salt deployer", f.Name}
		for _, p := range f.Params {
			if p.Required || p.Name == InNamespace.Name {
				words = append(words, p.Name+"="+cmp.Or(values[p.Name], "None"))
			}
		}
		return strings.TrimSpace(strings.Join(append(words, more), " "))
	}
}

// A Target is the object that a call is about, and the way to it.
type Target struct {
	Client *cluster.Client
	Row    registry.Row
	Ref    object.Ref
}

// given is salt.Arg for a parameter that only some kinds have.
func given[T any](args salt.Args, p salt.Param) (value T) {
	if args.Declares(p) {
		value = salt.Arg[T](args, p)
	}
	return value
}

// DeletionParams are the parameters that DeleteOptions and NewWait read.
var DeletionParams = []salt.Param{waitFlag, waitTimeout, PropagationPolicy.WithDefault("Background"), GracePeriodSeconds}

// DeleteOptions returns how a call wants an object deleted.
func DeleteOptions(args salt.Args) cluster.DeleteOptions {
	return cluster.DeleteOptions{
		Propagation: salt.Arg[string](args, PropagationPolicy),
		GracePeriod: salt.Optional[int64](args, GracePeriodSeconds),
	}
}

// AwaitReady waits for o if the call asks for that, and returns it as last seen.
func (t Target) AwaitReady(ctx context.Context, w *Wait, change apply.Change) (object.Object, error) {
	change.Ref, change.Resource = change.Result.Ref(), cluster.ResourceOf(t.Row)
	w.lenient = t.Row.Unawaited || t.Row.IsOptional()
	report := apply.Report{change}
	err := w.Ready(ctx, t.Client, report)
	return report[0].Result, err
}
