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
	r.Namespace, r.Name = param.HelmNamespace.Of(call), param.HelmName.Of(call)
	if err := r.Check(); err != nil {
		return r, salt.Invalid(err)
	}
	if r.Client, err = connection.Open(call); err != nil {
		return r, err
	}
	r.Engine, r.Waiter = EngineOptions(call), waiter{PlainWait(call), r.Client, nil}
	r.Engine.Replace, r.TakeOver = param.Replace.IfDeclared(call), param.HelmTakeOver.IfDeclared(call)
	r.HistoryLimit, r.SkipHooks = int(param.HelmHistory.IfDeclared(call)), param.SkipHooks.IfDeclared(call)
	r.PruneData = param.PruneData.IfDeclared(call)
	actor, err := actorOf(call)
	r.Lease = lease.Options{Holder: actor.Holder(), Waiting: waitingFor(call, "release "+r.String())}
	return r, err
}

// DeployRelease runs a call that has ReleaseParams.
func DeployRelease(
	ctx context.Context, call *salt.Call, r release.Release, watch Watcher,
) (result release.Result, err error) {
	if r.Engine.Ignore, err = IgnoredPaths(call.Args); err != nil {
		return result, err
	}
	request := release.Request{
		CreateNamespace: param.CreateNamespace.Of(call), SkipCRDs: param.SkipCRDs.Of(call),
		RollbackOnFailure: param.RollbackOnFailure.Of(call), RetryFailed: param.HelmRetry.Of(call),
	}
	installed := func(chart string) (string, error) { return r.VersionOf(ctx, chart) }
	err = withCurrentSource(func() (bool, error) {
		from := SourceRequest(call, call.Saltenv)
		from.Listing = &source.Listing{}
		loaded, err := source.LoadChart(ctx, param.HelmChart.Of(call), from, installed)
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
