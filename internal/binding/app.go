package binding

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/podlogs"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
)

const logTag = "salt/kubernetes/log"

// OpenApp connects, and returns the app that a call names.
func OpenApp(call *salt.Call) (app.App, error) { return openApp(call, nil, nil) }

// AppID returns the name that a call gives its app.
func AppID(call *salt.Call) app.ID {
	return app.ID{Namespace: param.AppNamespace.Of(call), Name: param.AppName.Of(call)}
}

// openApp is given the objects that the call's criteria are for, and the listing of their source.
func openApp(call *salt.Call, objects []object.Object, listing *source.Listing) (a app.App, err error) {
	a.ID = AppID(call)
	if err := a.Check(); err != nil {
		return a, salt.Invalid(err)
	}
	w, err := NewWait(call, objects...)
	if err != nil {
		return a, err
	}
	if a.Client, err = connection.Open(call); err != nil {
		return a, err
	}
	a.Engine, a.Waiter = EngineOptions(call), waiter{w, a.Client, listing}
	a.PruneData, a.SkipHooks = param.PruneData.IfDeclared(call), param.SkipHooks.IfDeclared(call)
	a.Waiting = waitingFor(call, "app "+a.String())
	a.Logs = func(lines podlogs.Lines) {
		labelled := make([]string, len(lines.Text))
		for i, line := range lines.Text {
			labelled[i] = fmt.Sprintf("%s, %s | %s", lines.Pod, lines.Container, line)
		}
		data := map[string]any{"pod": lines.Pod.QualifiedName(), "container": lines.Container, "lines": lines.Text}
		call.Progress(logTag, labelled, data)
	}
	a.Actor, err = actorOf(call)
	return a, err
}

func waitingFor(call *salt.Call, subject string) func(holder string) {
	return func(holder string) {
		line := fmt.Sprintf("%s: waiting for '%s', which holds its Lease", subject, holder)
		call.Progress(progressTag, []string{line}, map[string]any{"holder": holder})
	}
}

func actorOf(call *salt.Call) (actor app.Actor, err error) {
	answer, err := call.Ask("job")
	job, _ := answer.(python.Map)
	for key, field := range map[string]*string{"minion": &actor.Minion, "user": &actor.User, "jid": &actor.Job} {
		*field, _ = job.Get(key).(string)
	}
	return actor, err
}

// A Watcher may put another waiter in the place of a deploy's own.
type Watcher func(app.Waiter, *kube.Client) app.Waiter

// DeployApp runs a call that has DeployParams. watch may be nil.
func DeployApp(ctx context.Context, call *salt.Call, env string, watch Watcher) (result app.Result, err error) {
	request, err := readRequest(call)
	if err != nil {
		return result, err
	}
	err = withCurrentSource(func() (bool, error) {
		from := appSource(ctx, call, env)
		set, err := source.Load(ctx, from)
		from.Listing.Loaded()
		if err != nil {
			return false, err
		}
		request.Documents, request.Hooks, request.Versions = set.Documents, set.Set, set.Versions
		a, err := openApp(call, objectsOf(set.Documents), from.Listing)
		if err != nil {
			return false, err
		}
		if watch != nil {
			a.Waiter = watch(a.Waiter, a.Client)
		}
		result, err = a.Deploy(ctx, request)
		return len(AppChanges(result, false)) > 0, err
	})
	return result, err
}

// DeployGroup runs a call that has DeployParams, but for Manifest, on each subdirectory of its source.
func DeployGroup(ctx context.Context, call *salt.Call, env string) (results []app.GroupResult, err error) {
	request, err := readRequest(call)
	if err != nil {
		return nil, err
	}
	directory, isText := param.Source.Of(call).(string)
	if !isText {
		return nil, errors.New("'source' must be one directory")
	}
	err = withCurrentSource(func() (bool, error) {
		later, err := deployGroup(ctx, call, directory, appSource(ctx, call, env), request)
		// What an earlier try has done to an app is reported too.
		for _, each := range later {
			i := slices.IndexFunc(results, func(earlier app.GroupResult) bool { return earlier.ID == each.ID })
			switch {
			case i < 0:
				results = append(results, each)
			case len(AppChanges(results[i].Result, false)) == 0:
				results[i] = each
			default:
				results[i].Applied = slices.Concat(results[i].Applied, each.Applied)
				results[i].Deleted = slices.Concat(results[i].Deleted, each.Deleted)
			}
		}
		return false, err
	})
	return results, err
}

func deployGroup(
	ctx context.Context, call *salt.Call, directory string, from source.Request, request app.Request,
) ([]app.GroupResult, error) {
	var parts []app.Part
	var objects []object.Object
	err := source.LoadSubdirectories(ctx, directory, from, func(name string, set source.Set) {
		parts = append(parts, app.Part{Name: name, Documents: set.Documents, Hooks: set.Set, Versions: set.Versions})
		objects = append(objects, objectsOf(set.Documents)...)
	})
	from.Listing.Loaded()
	if err != nil {
		return nil, err
	}
	group, err := openApp(call, objects, from.Listing)
	if err != nil {
		return nil, err
	}
	return group.DeployGroup(ctx, parts, request)
}

func appSource(ctx context.Context, call *salt.Call, env string) source.Request {
	request := SourceForCluster(ctx, call, env)
	request.AllowEmpty, request.App = param.AllowEmpty.Of(call), param.AppName.Of(call)
	request.Listing = &source.Listing{}
	request.Installed = func(name string) (map[string]string, error) {
		client, err := connection.Open(call)
		if err != nil {
			return nil, err
		}
		return app.Versions(ctx, client, app.ID{Namespace: request.Namespace, Name: name})
	}
	return request
}

func readRequest(call *salt.Call) (app.Request, error) {
	if manager := param.AppManager.Of(call); manager != "" && manager != string(owner.Default) {
		call.Warn("'field_manager' is ignored, since an app has a manager of its own")
	}
	ignore, err := IgnoredPaths(call.Args)
	return app.Request{
		Settings: app.Settings{
			Force: param.ForceConflicts.Of(call), Replace: param.Replace.Of(call), Ignore: ignore,
			NoRestart: !param.RestartOnConfig.Of(call),
		},
		AllowEmpty: param.AllowEmpty.Of(call), TakeOver: param.TakeOver.Of(call),
		RollbackOnFailure: param.RollbackOnFailure.Of(call), RetryFailed: param.RetryFailed.Of(call),
		HistoryLimit: int(max(param.HistoryLimit.Of(call), 1)),
	}, err
}
