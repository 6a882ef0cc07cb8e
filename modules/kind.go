package modules

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/wait"
)

// The parameters of functions and states about one kind.
var (
	Name = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The object's name."}
	// InNamespace refuses None, which is what a missing pillar value renders to.
	InNamespace = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused,
		Help: "The namespace, if the kind has them."}

	waitFlag          = salt.Param{Name: "wait", Type: salt.Bool, Default: false, Help: "Wait until the object is ready or, after a deletion, gone."}
	waitForCompletion = salt.Param{Name: "wait_for_completion", Type: salt.Bool, Default: false, Help: "For a Job, the same as `wait`."}
	waitTimeout       = salt.Param{Name: "timeout", Type: salt.Seconds, Default: int64(60), Help: "Seconds to wait; 0 waits for ever."}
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
	f.Example = v.Example(f)
	return f
}

// commandLineWith returns examples that give each required argument, and then more.
func commandLineWith(more string) func(salt.Function) string {
	values := map[string]string{Name.Name: "web", InNamespace.Name: "shop"}
	return func(f salt.Function) string {
		words := []string{"salt '*'", f.Name}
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

// WaitParams returns the parameters that AwaitReady reads.
func WaitParams(row registry.Row) []salt.Param {
	if row.GroupKind() == registry.Job {
		return []salt.Param{waitFlag, waitForCompletion, waitTimeout.WithDefault(int64(300))}
	}
	return []salt.Param{waitFlag, waitTimeout}
}

// DeletionParams are the parameters that DeleteOptions and AwaitGone read.
var DeletionParams = []salt.Param{waitFlag, waitTimeout, PropagationPolicy.WithDefault("Background"), GracePeriodSeconds}

// DeleteOptions returns how a call wants an object deleted.
func DeleteOptions(args salt.Args) cluster.DeleteOptions {
	return cluster.DeleteOptions{
		Propagation: salt.Arg[string](args, PropagationPolicy),
		GracePeriod: salt.Optional[int64](args, GracePeriodSeconds),
	}
}

// Waits reports whether the call is to wait.
func Waits(call *salt.Call) bool {
	return !call.DryRun && (salt.Arg[bool](call.Args, waitFlag) || given[bool](call.Args, waitForCompletion))
}

// AwaitReady waits for o if the call asks for that, and returns it as last seen.
func (t Target) AwaitReady(ctx context.Context, call *salt.Call, o object.Object) (object.Object, error) {
	if !Waits(call) || t.Row.Unawaited {
		return o, nil
	}
	return wait.Ready(ctx, t.Client, cluster.ResourceOf(t.Row), o, salt.Arg[time.Duration](call.Args, waitTimeout))
}

// AwaitGone waits, if the call asks for that, for the object whose deletion got a reply.
func (t Target) AwaitGone(ctx context.Context, call *salt.Call, reply object.Object) error {
	if !Waits(call) || reply == nil {
		return nil
	}
	uid := cmp.Or(reply.UID(), reply.Text("details", "uid"))
	return wait.Gone(ctx, t.Client, cluster.ResourceOf(t.Row), t.Ref, uid, salt.Arg[time.Duration](call.Args, waitTimeout))
}
