package binding

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A Run is a call's manifests, loaded and ready for the engine.
type Run struct {
	Client    *kube.Client
	Documents []manifest.Document
	Options   engine.Options
	Wait      *Wait
	// hooks are those of a chart, which only an app or a release runs.
	hooks []object.Object
}

// NewApply prepares a call that has the parameters of kubernetes.apply.
func NewApply(ctx context.Context, call *salt.Call, env string) (*Run, error) {
	ignore, err := IgnoredPaths(call.Args)
	if err != nil {
		return nil, err
	}
	opts := EngineOptions(call)
	opts.Manager = ManagerOf(call)
	opts.Force, opts.Ignore = param.ForceConflicts.Of(call), ignore
	opts.Replace = param.Replace.Of(call)
	// A field_manager of the user's own is chosen in order to share an object.
	if takes := param.TakeOver.IfDeclared(call); takes || opts.Manager == owner.Default {
		opts.Admit = engine.Guard("", takes)
	}
	run, err := NewRun(ctx, call, SourceForCluster(ctx, call, env), opts)
	if err == nil && Waits(call) {
		run.Wait, err = NewWait(call, objectsOf(run.Documents)...)
	}
	return run, err
}

// ManagerOf returns the field manager of a call that has param.FieldManager.
func ManagerOf(call *salt.Call) owner.Manager {
	return owner.Named(cmp.Or(param.FieldManager.Of(call), string(owner.Default)))
}

// NewDeletion prepares a call that has the parameters of kubernetes.delete_manifest.
func NewDeletion(ctx context.Context, call *salt.Call, env string) (*Run, error) {
	opts := EngineOptions(call)
	opts.Delete, opts.Admit = DeleteOptions(call.Args), engine.Guard("", param.TakeOver.IfDeclared(call))
	return NewNaming(ctx, call, env, opts)
}

// NewNaming is NewRun for a call that needs only the names of the objects.
func NewNaming(ctx context.Context, call *salt.Call, env string, opts engine.Options) (*Run, error) {
	request := SourceForCluster(ctx, call, env)
	request.Randomness = source.Accept
	return NewRun(ctx, call, request, opts)
}

// EngineOptions returns the options that tie the engine to a call and its job.
func EngineOptions(call *salt.Call) engine.Options {
	opts := engine.Options{Warn: call.Warn, WaitForDeletion: Waits(call) && !call.DryRun}
	if call.Subject != "" { // a lone function's dry run says nothing of what will happen
		opts.Predictions = salt.Shared[engine.Predictions](call.Job)
	}
	return opts
}

// NewRun loads the manifests of a call, and connects.
func NewRun(ctx context.Context, call *salt.Call, request source.Request, opts engine.Options) (*Run, error) {
	set, err := source.Load(ctx, request)
	if err != nil {
		return nil, err
	}
	client, err := connection.Open(call)
	opts.Namespace = param.Namespace.Of(call)
	return &Run{client, set.Documents, opts, PlainWait(call), set.Hooks}, err
}

// LeftOut says which hooks the run leaves out, or is empty.
func (r *Run) LeftOut() string {
	if r.hooks == nil {
		return ""
	}
	names := make([]string, len(r.hooks))
	for i, o := range r.hooks {
		names[i] = hook.Name(o)
	}
	return "Hooks are left out, as only app_present and helm_release_present run them: " + strings.Join(names, ", ")
}

func objectsOf(documents []manifest.Document) []object.Object {
	objects := make([]object.Object, len(documents))
	for i, document := range documents {
		objects[i] = document.Object()
	}
	return objects
}

func (r *Run) ordered() engine.Options {
	opts := r.Options
	opts.Between = waiter{r.Wait, r.Client, nil}
	return opts
}

// Apply makes the objects present. It does not wait for them.
func (r *Run) Apply(ctx context.Context) (engine.Report, error) {
	return r.Wait.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return engine.Present(ctx, r.Client, r.Documents, r.ordered())
	})
}

// Delete makes the objects absent and, if the call asks for that, waits until they are gone.
func (r *Run) Delete(ctx context.Context) (engine.Report, error) {
	report, err := r.Wait.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return engine.Absent(ctx, r.Client, r.Documents, r.ordered())
	})
	if err == nil {
		err = r.Wait.Gone(ctx, r.Client, report)
	}
	return report, err
}

// IgnoredPaths returns the fields that the three ignore arguments name.
func IgnoredPaths(args salt.Args) ([]object.Path, error) {
	var paths []object.Path
	for _, key := range param.IgnoreLabels.Of(args) {
		paths = append(paths, object.Path{"metadata", "labels", key})
	}
	for _, key := range param.IgnoreAnnotations.Of(args) {
		paths = append(paths, object.Path{"metadata", "annotations", key})
	}
	fields, err := object.ParsePaths(param.IgnoreFields.Of(args))
	if err != nil {
		return nil, fmt.Errorf("'ignore_fields': %w", err)
	}
	return append(paths, fields...), nil
}

// NoObjects is said of manifests that hold nothing but comments.
const NoObjects = "The manifests hold no objects, so there was nothing to do"
