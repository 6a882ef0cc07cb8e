package binding

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// A Run is a call's manifests, loaded and ready for the engine.
type Run struct {
	*engine.Engine
	Objects []engine.Object
	Options engine.Options
	// hooks are those of a chart, which only an app or a release runs.
	hooks []object.Object
}

// NewApply prepares a call that has the parameters of kubernetes.apply.
func NewApply(ctx context.Context, call *salt.Call, env string) (*Run, error) {
	ignore, err := IgnoredPaths(call.Args)
	if err != nil {
		return nil, err
	}
	opts := engine.Options{
		Manager: ManagerOf(call), Force: param.ForceConflicts.Of(call), Replace: param.Replace.Of(call),
		Ignore: ignore, RemoveManualFields: param.RemoveManualFields.IfDeclared(call), Ordered: true, FollowsFlux: true,
	}
	// A field_manager of the user's own is chosen in order to share an object.
	if takes := param.TakeOver.IfDeclared(call); takes || opts.Manager == owner.Default {
		opts.Admit = engine.Guard("", takes)
	}
	run, err := NewRun(ctx, call, SourceForCluster(ctx, call, env), opts)
	if err != nil {
		return nil, err
	}
	for _, warning := range annotation.Unfollowed(engine.DesiredOf(run.Objects), annotation.Manifests) {
		call.Warn(warning)
	}
	run.Engine, err = NewEngineFor(call, run.Client, engine.DesiredOf(run.Objects)...)
	return run, err
}

// ManagerOf returns the field manager of a call that has param.FieldManager.
func ManagerOf(call *salt.Call) owner.Manager {
	return owner.Named(cmp.Or(param.FieldManager.Of(call), string(owner.Default)))
}

// DeleteAll runs a call that has the parameters of kubernetes.delete_manifest.
// If the call asks for that, it waits until the objects are gone.
func (r *Run) DeleteAll(ctx context.Context, call *salt.Call) (engine.Changes, error) {
	r.Options.Admit, r.Options.Ordered = engine.Guard("", param.TakeOver.IfDeclared(call)), true
	how := engine.Deletion{DeleteOptions: DeleteOptions(call.Args), Limit: param.MaxDeletions.OrNil(call)}
	changes, err := r.Delete(ctx, r.Objects, r.Options, how)
	if err == nil {
		err = r.AwaitDeleted(ctx, changes)
	}
	return changes, err
}

// NewNaming is NewRun for a call that needs only the names of the objects.
func NewNaming(ctx context.Context, call *salt.Call, env string) (*Run, error) {
	request := SourceForCluster(ctx, call, env)
	request.Randomness = source.Accept
	return NewRun(ctx, call, request, engine.Options{})
}

// NewRun loads the manifests of a call, and connects.
func NewRun(ctx context.Context, call *salt.Call, request source.Request, opts engine.Options) (*Run, error) {
	set, err := source.Load(ctx, request)
	if err != nil {
		return nil, err
	}
	client, err := connection.Open(call)
	opts.Namespace = param.Namespace.Of(call)
	return &Run{NewEngine(call, client), engine.FromDocuments(set.Documents), opts, set.Hooks}, err
}

// LeftOut says which hooks the run leaves out, or is empty.
func (r *Run) LeftOut() string {
	if r.hooks == nil {
		return ""
	}
	return "Hooks are left out, as only app_present and helm_release_present run them: " + hook.Names(r.hooks)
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

// SourceRequest gathers the arguments that say how files are rendered.
func SourceRequest(call *salt.Call, env string) source.Request {
	return source.Request{
		Host:     newSourceHost(call),
		Manifest: param.Manifest.IfDeclared(call),
		Source:   param.Source.IfDeclared(call),
		Hash:     param.SourceHash.IfDeclared(call),
		Template: param.Template.Of(call),
		Saltenv:  env,
		Plugin:   param.PluginName.IfDeclared(call), PluginOptions: param.PluginInput.IfDeclared(call),
		Chart: chartArguments(call),
	}
}

func chartArguments(call *salt.Call) source.ChartArguments {
	return source.ChartArguments{
		Values: param.Values.IfDeclared(call), ValuesFiles: param.ValuesFiles.IfDeclared(call),
		Repo: param.ChartRepo.IfDeclared(call), Version: param.ChartVersion.IfDeclared(call),
		Keyring: param.Keyring.IfDeclared(call), ReleaseName: param.ReleaseName.IfDeclared(call),
		Set: param.SetValues.IfDeclared(call), SkipCRDs: param.SkipCRDs.IfDeclared(call),
		Credentials: source.Credentials{
			Username: param.RepoUsername.IfDeclared(call), Password: param.RepoPassword.IfDeclared(call),
			CA: param.RepoCA.IfDeclared(call), PlainHTTP: param.RepoPlainHTTP.IfDeclared(call),
		},
	}
}

// SourceForCluster is SourceRequest for a call whose objects are for its cluster.
func SourceForCluster(ctx context.Context, call *salt.Call, env string) source.Request {
	request := SourceRequest(call, env)
	request.Namespace = param.Namespace.Of(call)
	request.Cluster = sync.OnceValues(func() (served plugin.Cluster, err error) {
		client, err := connection.Open(call)
		if err == nil {
			served.Version, served.APIVersions, err = client.Served(ctx)
		}
		return served, err
	})
	request.Randomness = source.Warn
	if call.IsState { // which is run again and again
		request.Randomness = source.Refuse
	}
	return request
}
