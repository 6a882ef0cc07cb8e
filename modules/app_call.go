package modules

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/tail"
)

// The parameters that the functions of apps share with their states.
var (
	AppName      = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The app's name."}
	AppNamespace = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused,
		Help: "The namespace of the app's record, and of those of its objects that name none."}
	appManager = salt.Param{Name: FieldManager.Name, Type: salt.Text, Help: "Makes no difference: an app has a manager of its own."}
	appWait    = salt.Param{Name: waitFlag.Name, Type: salt.Bool, Default: true, Help: "Wait until the objects are ready, and the deleted ones gone."}

	pruneData = salt.Param{Name: "prune_data", Type: salt.Bool, Default: false,
		Help: "Let Namespaces, CRDs, volumes and claims be deleted, with all that they hold."}
	allowEmpty = salt.Param{Name: "allow_empty", Type: salt.Bool, Default: false,
		Help: "Accept a source with no objects, and so prune everything."}
	restartOnConfig = salt.Param{Name: "restart_on_config_change", Type: salt.Bool, Default: true,
		Help: "Roll the workloads that use a ConfigMap or Secret of the app when that changes."}
	historyLimit = salt.Param{Name: "history_limit", Type: salt.Count, Default: int64(10),
		Help: "How many revisions to keep. The latest, and the last good one, are always kept."}
	rollbackOnFailure = salt.Param{Name: "rollback_on_failure", Type: salt.Bool, Default: false,
		Help: "After a failure, return to the last good revision, and do not try the same set again."}
	retryFailed = salt.Param{Name: "retry_failed", Type: salt.Bool, Default: false,
		Help: "Try a set again that was rolled back, and run the Jobs again that have failed."}

	// DeployParams and DeployKeywords follow the name of an app or a group.
	DeployParams   = []salt.Param{Source, Manifest, AppNamespace, appManager, ForceConflicts.WithDefault(true), Template, TemplateContext}
	DeployKeywords = slices.Concat([]salt.Param{
		pruneData, allowEmpty, takeOver, restartOnConfig, historyLimit, rollbackOnFailure, retryFailed, skipHooks,
		IgnoreLabels, IgnoreAnnotations, IgnoreFields, SourceHash, Replace, appWait, setTimeout, WaitFor, failFast,
	}, PluginKeywords, TemplateKeywords)
	// RemovalParams are those of an app's deletion.
	RemovalParams = []salt.Param{AppName, AppNamespace, pruneData, appWait, setTimeout, skipHooks}
)

const logTag = "salt/kubernetes/log"

// OpenApp connects, and returns the app that a call names. objects are those that the call's criteria are for.
func OpenApp(call *salt.Call, objects ...object.Object) (a app.App, err error) {
	a.ID = app.ID{Namespace: salt.Arg[string](call.Args, AppNamespace), Name: salt.Arg[string](call.Args, AppName)}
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
	a.Engine, a.Waiter, a.PruneData = EngineOptions(call), waiter{w, a.Client}, given[bool](call.Args, pruneData)
	a.SkipHooks = given[bool](call.Args, skipHooks)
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
	directory, isText := salt.Arg[any](call.Args, Source).(string)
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
	request := sourceForCluster(ctx, call, env)
	request.AllowEmpty, request.App = salt.Arg[bool](call.Args, allowEmpty), salt.Arg[string](call.Args, AppName)
	return request
}

func readRequest(call *salt.Call) (app.Request, error) {
	if manager := salt.Arg[string](call.Args, appManager); manager != "" && manager != string(owner.Default) {
		call.Warn("'field_manager' is ignored, since an app has a manager of its own")
	}
	is := func(p salt.Param) bool { return salt.Arg[bool](call.Args, p) }
	ignore, err := ignoredPaths(call.Args)
	return app.Request{
		Settings:   app.Settings{Force: is(ForceConflicts), Replace: is(Replace), Ignore: ignore, NoRestart: !is(restartOnConfig)},
		AllowEmpty: is(allowEmpty), TakeOver: is(takeOver), RollbackOnFailure: is(rollbackOnFailure), RetryFailed: is(retryFailed),
		HistoryLimit: int(max(salt.Arg[int64](call.Args, historyLimit), 1)),
	}, err
}
