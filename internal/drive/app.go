package drive

import (
	"context"
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/tail"
)

const logTag = "salt/kubernetes/log"

// OpenApp connects, and returns the app that a call names. objects are those that the call's criteria are for.
func OpenApp(call *salt.Call, objects ...object.Object) (a app.App, err error) {
	a.ID = app.ID{Namespace: salt.Arg[string](call.Args, param.AppNamespace), Name: salt.Arg[string](call.Args, param.AppName)}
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
	a.Engine, a.Waiter, a.PruneData = EngineOptions(call), waiter{w, a.Client}, salt.Given[bool](call.Args, param.PruneData)
	a.SkipHooks = salt.Given[bool](call.Args, param.SkipHooks)
	a.Waiting = waitingFor(call, "app "+a.String())
	a.Logs = func(lines tail.Lines) {
		labelled := make([]string, len(lines.Text))
		for i, line := range lines.Text {
			labelled[i] = fmt.Sprintf("%s, %s | %s", lines.Pod, lines.Container, line)
		}
		data := map[string]any{"state": call.Subject, "pod": lines.Pod.QualifiedName(), "container": lines.Container, "lines": lines.Text}
		_, _ = call.Ask("progress", labelled, logTag, data) // a bus that is down must not fail a deploy
	}
	a.Actor, err = actorOf(call)
	return a, err
}

func waitingFor(call *salt.Call, subject string) func(holder string) {
	return func(holder string) {
		line := fmt.Sprintf("%s: waiting for '%s', which holds its Lease", subject, holder)
		_, _ = call.Ask("progress", []string{line}, progressTag, map[string]any{"state": call.Subject, "holder": holder}) // likewise
	}
}

func actorOf(call *salt.Call) (actor app.Actor, err error) {
	answer, err := call.Ask("job")
	job, _ := answer.(salt.Map)
	for key, field := range map[string]*string{"minion": &actor.Minion, "user": &actor.User, "jid": &actor.Job} {
		*field, _ = job.Get(key).(string)
	}
	return actor, err
}

// NewDeploy prepares a call that has DeployParams.
func NewDeploy(ctx context.Context, call *salt.Call, env string) (a app.App, request app.Request, err error) {
	if request, err = readRequest(call); err != nil {
		return a, request, err
	}
	set, err := source.Load(ctx, call, appSource(ctx, call, env))
	if err != nil {
		return a, request, err
	}
	request.Documents, request.Hooks = set.Documents, set.Set
	a, err = OpenApp(call, objectsOf(request.Documents)...)
	return a, request, err
}

// DeployGroup runs a call that has DeployParams, but for Manifest, on each subdirectory of its source.
func DeployGroup(ctx context.Context, call *salt.Call, env string) ([]app.GroupResult, error) {
	request, err := readRequest(call)
	if err != nil {
		return nil, err
	}
	directory, isText := salt.Arg[any](call.Args, param.Source).(string)
	if !isText {
		return nil, errors.New("'source' must be one directory")
	}
	var parts []app.Part
	var objects []object.Object
	err = source.LoadSubdirectories(ctx, call, directory, appSource(ctx, call, env), func(name string, set source.Set) {
		parts = append(parts, app.Part{Name: name, Documents: set.Documents, Hooks: set.Set})
		objects = append(objects, objectsOf(set.Documents)...)
	})
	if err != nil {
		return nil, err
	}
	group, err := OpenApp(call, objects...)
	if err != nil {
		return nil, err
	}
	return group.DeployGroup(ctx, parts, request)
}

func appSource(ctx context.Context, call *salt.Call, env string) source.Request {
	request := SourceForCluster(ctx, call, env)
	request.AllowEmpty, request.App = salt.Arg[bool](call.Args, param.AllowEmpty), salt.Arg[string](call.Args, param.AppName)
	return request
}

func readRequest(call *salt.Call) (app.Request, error) {
	if manager := salt.Arg[string](call.Args, param.AppManager); manager != "" && manager != string(owner.Default) {
		call.Warn("'field_manager' is ignored, since an app has a manager of its own")
	}
	is := func(p salt.Param) bool { return salt.Arg[bool](call.Args, p) }
	ignore, err := IgnoredPaths(call.Args)
	return app.Request{
		Settings:   app.Settings{Force: is(param.ForceConflicts), Replace: is(param.Replace), Ignore: ignore, NoRestart: !is(param.RestartOnConfig)},
		AllowEmpty: is(param.AllowEmpty), TakeOver: is(param.TakeOver), RollbackOnFailure: is(param.RollbackOnFailure), RetryFailed: is(param.RetryFailed),
		HistoryLimit: int(max(salt.Arg[int64](call.Args, param.HistoryLimit), 1)),
	}, err
}
