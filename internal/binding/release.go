package binding

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release"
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
	r.Engine, r.Waiter = EngineOptions(call), waiter{PlainWait(call), r.Client, nil}
	r.Engine.Replace, r.TakeOver = salt.Given[bool](call.Args, param.Replace), salt.Given[bool](call.Args, param.HelmTakeOver)
	r.HistoryLimit, r.SkipHooks = int(salt.Given[int64](call.Args, param.HelmHistory)), salt.Given[bool](call.Args, param.SkipHooks)
	r.PruneData = salt.Given[bool](call.Args, param.PruneData)
	actor, err := actorOf(call)
	r.Lease = lease.Options{Holder: actor.Holder(), Waiting: waitingFor(call, "release "+r.String())}
	return r, err
}

// DeployRelease runs a call that has ReleaseParams.
func DeployRelease(ctx context.Context, call *salt.Call, r release.Release, watch Watcher) (result release.Result, err error) {
	if r.Engine.Ignore, err = IgnoredPaths(call.Args); err != nil {
		return result, err
	}
	is := func(p salt.Param) bool { return salt.Arg[bool](call.Args, p) }
	request := release.Request{CreateNamespace: is(param.CreateNamespace), SkipCRDs: is(param.SkipCRDs), RollbackOnFailure: is(param.RollbackOnFailure), RetryFailed: is(param.HelmRetry)}
	installed := func(chart string) (string, error) { return r.VersionOf(ctx, chart) }
	err = withCurrentSource(func() (bool, error) {
		from := SourceRequest(call.Args, call.Saltenv)
		from.Listing = &source.Listing{}
		loaded, err := source.LoadChart(ctx, call, salt.Arg[string](call.Args, param.HelmChart), from, installed)
		from.Listing.Loaded()
		if err != nil {
			return false, err
		}
		request.Chart, request.Values, request.Gaps, request.Run = loaded.Chart, loaded.Values, loaded.Gaps, loaded.Run
		r.Waiter = watch(waiter{PlainWait(call), r.Client, from.Listing}, r.Client)
		result, err = r.Deploy(ctx, request)
		return len(ReleaseChanges(result, false)) > 0, err
	})
	return result, err
}
