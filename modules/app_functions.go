package modules

import (
	"context"
	"errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

func appFunctions() []salt.Function {
	return []salt.Function{deployApp, deleteApp, rollbackApp, renameApp, showApp, appHistory, listApps}
}

var deployApp = salt.Function{
	Name: "kubernetes.deploy_app",
	Doc: `Deploy manifests as one app, wait for them, and prune what has left them.

Returns {revision, changes, remarks}. The changes are as in kubernetes.app_present.`,
	Example:  "salt deployer kubernetes.deploy_app shop source=salt://shop/manifests namespace=shop",
	Params:   salt.List(param.AppName, param.DeployParams, param.Saltenv),
	Keywords: param.DeployKeywords,
	Effect:   salt.Previewable,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		result, err := binding.DeployApp(ctx, call, param.Saltenv.Of(call), nil)
		return deployReply(call, result), err
	},
}

var deleteApp = salt.Function{
	Name: "kubernetes.delete_app",
	Doc: `Delete an app or, with a filter, some of its objects.

Returns {changes, remarks}. The remarks say what stays, and why.`,
	Example:  "salt deployer kubernetes.delete_app shop namespace=shop filter_kind=Job filter_age=24h+",
	Params:   param.RemovalParams,
	Keywords: salt.List(filterParams, connection.Keywords),
	Effect:   salt.Previewable,
	Run: binding.With(binding.OpenApp, func(ctx context.Context, call *salt.Call, a app.App) (any, error) {
		filter, err := readFilter(call)
		if err != nil {
			return nil, err
		}
		result, err := a.Remove(ctx, filter)
		return deployReply(call, result), err
	}),
}

var appRevision = salt.Optional("revision", salt.Count,
	"The one to return to; by default the last good one whose set is not the latest.")

var rollbackApp = salt.Function{
	Name: "kubernetes.rollback_app",
	Doc: `Deploy the set of an earlier revision again, as a new revision.

Returns what kubernetes.deploy_app does, and in restores the revision that it
returns to. The next deploy applies its source again.`,
	Example: "salt deployer kubernetes.rollback_app shop namespace=shop",
	Params:  salt.List(param.AppName, param.AppNamespace, appRevision),
	Keywords: salt.List(param.PruneData, param.TakeOver, param.SkipHooks, param.AppWait, param.CallTimeout,
		param.FailFast, connection.Keywords),
	Effect: salt.Previewable,
	Run: binding.With(binding.OpenApp, func(ctx context.Context, call *salt.Call, a app.App) (any, error) {
		number, err := revisionIn(call, appRevision)
		if err != nil {
			return nil, err
		}
		result, err := a.Rollback(ctx, number)
		return deployReply(call, result), err
	}),
}

// revisionIn returns 0 if the call names none.
func revisionIn(call *salt.Call, p salt.Param[int64]) (int, error) {
	if p.IsSet(call) && p.Of(call) == 0 {
		return 0, salt.Invalid(errors.New("revisions count from 1"))
	}
	return int(p.Of(call)), nil
}

var newName = salt.Required("new_name", salt.Name, "The name that it is to have.")

var renameApp = salt.Function{
	Name: "kubernetes.rename_app",
	Doc: `Give an app, with its objects and its history, another name. No Pod restarts.

If it is interrupted, run it again.`,
	Example:   "salt deployer kubernetes.rename_app shop store namespace=shop",
	Params:    salt.List(param.AppName, newName, param.AppNamespace),
	Keywords:  connection.Keywords,
	Effect:    salt.Previewable,
	Redaction: salt.ByField,
	Run: binding.With(binding.OpenApp, func(ctx context.Context, call *salt.Call, a app.App) (any, error) {
		renamed := deploy.ID{Namespace: a.Namespace, Name: newName.Of(call)}
		if err := renamed.Check(); err != nil {
			return nil, salt.Invalid(err)
		}
		return python.Dict("old", a.Name, "new", renamed.Name), a.Rename(ctx, renamed.Name)
	}),
}

func deployReply(call *salt.Call, result deploy.Result) python.Map {
	remarks := append([]string{}, binding.DeployRemarks(call, result)...) // never nil, which Salt would get as None
	reply := python.Dict("changes", binding.DeployChanges(result, call.DryRun), "remarks", remarks)
	if result.Restores != 0 {
		reply = append(python.Dict("restores", result.Restores), reply...)
	}
	if result.Summary != nil { // which a preview has not stored
		result.Revision = result.Summary.NewRevision
	}
	if result.Revision != 0 {
		reply = append(python.Dict("revision", result.Revision), reply...)
	}
	return reply
}
