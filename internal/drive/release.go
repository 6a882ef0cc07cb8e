package drive

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/release"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
)

// OpenRelease connects, and returns the release that a call names.
func OpenRelease(call *salt.Call) (r release.Release, err error) {
	r.Namespace, r.Name = salt.Arg[string](call.Args, param.HelmNamespace), salt.Arg[string](call.Args, param.HelmName)
	if err := r.Check(); err != nil {
		return r, salt.Invalid(err)
	}
	if r.Client, err = connection.Open(call); err != nil {
		return r, err
	}
	r.Engine, r.Waiter = EngineOptions(call), waiter{PlainWait(call), r.Client}
	r.Engine.Replace, r.TakeOver = salt.Given[bool](call.Args, param.Replace), salt.Given[bool](call.Args, param.HelmTakeOver)
	r.HistoryLimit, r.SkipHooks = int(salt.Given[int64](call.Args, param.HelmHistory)), salt.Given[bool](call.Args, param.SkipHooks)
	actor, err := actorOf(call)
	r.Lease = lease.Options{Holder: actor.Holder(), Waiting: waitingFor(call, "release "+r.String())}
	return r, err
}

// NewRelease prepares a call that has ReleaseParams.
func NewRelease(ctx context.Context, call *salt.Call) (r release.Release, request release.Request, err error) {
	if r, err = OpenRelease(call); err != nil {
		return r, request, err
	}
	if r.Engine.Ignore, err = IgnoredPaths(call.Args); err != nil {
		return r, request, err
	}
	is := func(p salt.Param) bool { return salt.Arg[bool](call.Args, p) }
	request = release.Request{CreateNamespace: is(param.CreateNamespace), SkipCRDs: is(param.SkipCRDs), RollbackOnFailure: is(param.RollbackOnFailure), RetryFailed: is(param.HelmRetry)}
	request.Chart, request.Values, err = source.LoadChart(ctx, call, salt.Arg[string](call.Args, param.HelmChart), SourceRequest(call.Args, call.Saltenv))
	return r, request, err
}
