package binding

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
)

// A BeforeWait is called between a deploy's writes and its wait. It may be nil.
type BeforeWait func(context.Context, *kube.Client, engine.Changes) error

// DeployOptions connects, and reads the arguments that apps and releases share.
// objects are those that the call's criteria are for.
func DeployOptions(call *salt.Call, id deploy.ID, objects ...object.Object) (deploy.Options, error) {
	opts := deploy.Options{
		ID: id, PruneData: param.PruneData.IfDeclared(call), TakeOver: param.TakeOver.IfDeclared(call),
		SkipHooks: param.SkipHooks.IfDeclared(call), RollbackOnFailure: param.RollbackOnFailure.IfDeclared(call),
		RetryFailed: param.RetryFailed.IfDeclared(call), HistoryLimit: int(param.HistoryLimit.IfDeclared(call)),
		RunTests: param.RunTests.IfDeclared(call), RemoveManualFields: param.RemoveManualFields.IfDeclared(call),
		Description: param.Description.IfDeclared(call), Keep: param.Keep.IfDeclared(call),
	}
	opts.OnLockWait = func(holder string) {
		line := fmt.Sprintf("%s: waiting for '%s', which holds its Lease", id, holder)
		call.Progress(progressTag, []string{line}, map[string]any{"holder": holder})
	}
	if param.MaxDeletions.IsDeclared(call) {
		opts.MaxDeletions = param.MaxDeletions.OrNil(call)
	}
	client, err := connection.Open(call)
	if err == nil {
		opts.Approval, err = approvalOf(call)
	}
	if err != nil {
		return opts, err
	}
	if opts.Engine, err = NewEngineFor(call, client, objects...); err != nil {
		return opts, err
	}
	opts.CheckSuspension = (&deployed.Suspensions{Client: client, Self: id}).Check
	job, err := salt.OncePerSequence(call, "job", func() (python.Map, error) {
		return salt.As[python.Map](call.Ask("job"))
	})
	opts.Actor.Minion, _ = job.Get("minion").(string)
	opts.Actor.User, _ = job.Get("user").(string)
	opts.Actor.Job, _ = job.Get("jid").(string)
	if param.Suspend.IfDeclared(call) {
		opts.Suspend = opts.NewSuspension(param.SuspendReason.Of(call))
	}
	return opts, err
}

// addSource ties a deploy to the listing of the files that its objects have just been loaded from.
func addSource(call *salt.Call, opts *deploy.Options, listing *source.Listing, beforeWait BeforeWait) {
	listing.Loaded()
	opts.Sequence = SequenceOf(call)
	opts.ConfirmSource = func(ctx context.Context) (time.Duration, error) {
		waited, err := listing.Confirm(ctx, func(left time.Duration) {
			line := fmt.Sprintf("%s: waiting %.0fs for the master's next list of files, before anything is deleted",
				opts.Name, left.Seconds())
			call.Progress(progressTag, []string{line}, nil)
		})
		call.Started = call.Started.Add(waited) // for the deploy that starts over
		return waited, err
	}
	if beforeWait != nil {
		opts.BeforeWait = func(ctx context.Context, changes engine.Changes) error {
			return beforeWait(ctx, opts.Client, changes)
		}
	}
}

// maxLoads bounds how often a call starts over for a source whose files keep changing.
const maxLoads = 3

// withCurrentSource runs a deploy, and again if that finds that its source was made from an outdated list of files.
// Once it has written anything, it is for the next run to go on, so that no change goes unreported.
func withCurrentSource(run func(*source.Listing) (deploy.Result, error)) (deploy.Result, error) {
	for loads := 1; ; loads++ {
		result, err := run(&source.Listing{})
		if !errors.Is(err, source.ErrListChanged) || len(DeployChanges(result, false)) > 0 || loads == maxLoads {
			return result, err
		}
	}
}

// OpenRelease connects, and returns the release that a call names.
func OpenRelease(call *salt.Call) (r release.Release, err error) {
	r.ID = deploy.ID{Namespace: param.HelmNamespace.Of(call), Name: param.HelmName.Of(call)}
	if err := r.Check(); err != nil {
		return r, salt.Invalid(err)
	}
	r.Replace = param.Replace.IfDeclared(call)
	r.Options, err = DeployOptions(call, r.ID)
	return r, err
}

// DeployRelease runs a call that has ReleaseParams.
func DeployRelease(ctx context.Context, call *salt.Call, r release.Release, hook BeforeWait) (deploy.Result, error) {
	var err error
	if r.Ignore, err = IgnoredPaths(call.Args); err != nil {
		return deploy.Result{}, err
	}
	crds := release.CRDPolicy(param.CRDs.Of(call))
	if param.SkipCRDs.Of(call) {
		if crds != "" && crds != release.SkipCRDs {
			return deploy.Result{}, salt.Invalid(fmt.Errorf("'skip_crds' contradicts 'crds: %s'", crds))
		}
		crds = release.SkipCRDs
	}
	installed := func(chart string) (string, error) { return r.VersionOf(ctx, chart) }
	return withCurrentSource(func(listing *source.Listing) (deploy.Result, error) {
		from := SourceRequest(call, call.Saltenv)
		from.Listing = listing
		loaded, err := source.LoadChart(ctx, param.HelmChart.Of(call), from, installed)
		if err != nil {
			return deploy.Result{}, err
		}
		addSource(call, &r.Options, listing, hook)
		return r.Deploy(ctx, release.Source{
			Chart: loaded.Chart, Values: loaded.Values, Gaps: loaded.Gaps, Run: loaded.Run,
			CreateNamespace: param.CreateNamespace.Of(call), CRDs: crds,
		})
	})
}
