package modules

import (
	"context"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	deployedName      = param.Name.WithHelp("The name of the app or the release.")
	deployedNamespace = param.InNamespace.WithHelp("The namespace of the app or the release.")
	deployedKind      = salt.Optional("kind", salt.OneOf(deployed.App, deployed.Release),
		"`app` or `release`, if both have that name.")
)

// onDeployed returns the handler of a function that is about an app or a release, whichever has the name.
func onDeployed(run func(context.Context, *salt.Call, deploy.Lifecycle) (any, error)) salt.Handler {
	return func(ctx context.Context, call *salt.Call) (any, error) {
		t := deployed.Target{Kind: deployedKind.Of(call)}
		t.Namespace, t.Name = deployedNamespace.Of(call), deployedName.Of(call)
		if err := t.Check(); err != nil {
			return nil, salt.Invalid(err)
		}
		opts, err := binding.DeployOptions(call, t.ID)
		if err == nil && t.Kind == "" {
			t, err = deployed.Find(ctx, opts)
		}
		if err != nil {
			return nil, err
		}
		return run(ctx, call, t.Lifecycle(opts))
	}
}

var healFunction = salt.Function{
	Name: "kubernetes.heal",
	Doc: `Undo drift: restore the objects of an app or a Helm release to its latest revision.

It needs no source, runs no hook, deletes nothing and adds no revision. Returns
{revision, changes, remarks}. The job fails if the server refuses an object.`,
	Example:  "salt deployer kubernetes.heal shop namespace=shop",
	Params:   salt.List(deployedName, deployedNamespace),
	Keywords: salt.List(deployedKind, param.RemoveManualFields, healWait, param.CallTimeout, param.FailFast),
	Effect:   salt.Previewable,
	Run: onDeployed(func(ctx context.Context, call *salt.Call, l deploy.Lifecycle) (any, error) {
		healing, err := l.Heal(ctx, deploy.HealOptions{})
		if healing.Refused != nil {
			call.Retcode = 1
		}
		remarks := slices.Concat(healing.Left, healing.Refused)
		return deployReply(call, deploy.Result{Revision: healing.Revision, Applied: healing.Applied, Remarks: remarks}), err
	}),
}

var healWait = param.AppWait.WithHelp("Wait until the healed objects are ready.")

var suspendFunction = salt.Function{
	Name: "kubernetes.suspend",
	Doc: `Suspend an app or a Helm release, so that no state, deploy or engine on any minion changes it.

It waits for a deploy that is under way. A rollback still works. Returns
{suspended, by, time, reason}.`,
	Example:  "salt deployer kubernetes.suspend shop namespace=shop reason='incident 4711'",
	Params:   salt.List(deployedName, deployedNamespace, param.SuspendReason),
	Keywords: salt.List(deployedKind, param.CallTimeout),
	Effect:   salt.Previewable,
	Run: onDeployed(func(ctx context.Context, call *salt.Call, l deploy.Lifecycle) (any, error) {
		suspension := l.NewSuspension(param.SuspendReason.Of(call))
		was, err := l.SetSuspension(ctx, suspension)
		return append(python.Dict("suspended", true), describeSuspension(suspension.Over(was))...), err
	}),
}

var resumeFunction = salt.Function{
	Name: "kubernetes.resume",
	Doc: `End the suspension of an app or a release.

Returns {suspended, was}, in which was is the suspension that has ended, or None.`,
	Example:  "salt deployer kubernetes.resume shop namespace=shop",
	Params:   salt.List(deployedName, deployedNamespace),
	Keywords: salt.List(deployedKind, param.CallTimeout),
	Effect:   salt.Previewable,
	Run: onDeployed(func(ctx context.Context, _ *salt.Call, l deploy.Lifecycle) (any, error) {
		was, err := l.SetSuspension(ctx, nil)
		if was == nil {
			return python.Dict("suspended", false, "was", nil), err
		}
		return python.Dict("suspended", false, "was", describeSuspension(was)), err
	}),
}

func describeSuspension(s *deploy.Suspension) python.Map {
	return python.Dict("by", s.Who(), "time", s.Time.Format(time.RFC3339), "reason", s.Reason)
}
