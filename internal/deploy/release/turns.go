package release

import (
	"context"
	"errors"
	"fmt"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
)

// Helm's only lock is a pending revision, which a run that is killed leaves for
// good. So Salt also holds a Lease while it writes. These names are stored in clusters.
const (
	leasePrefix = "salt-helm."
	// leased labels a pending revision whose writer holds the Lease.
	leased = "salt-k8s-bridge/leased"
)

const unfinished = "It did not end"

var errOvertaken = errors.New("another run has just changed the release")

// A lock says how a run has come to write.
type lock struct{ isHeld, hasWaited bool }

type lockKey struct{}

// exclusively runs write while it holds the release's Lease, which ctx may do already. Where that is forbidden it does without, as Helm does.
func (r Release) exclusively(ctx context.Context, write func(context.Context, lock) error) error {
	if outer, has := ctx.Value(lockKey{}).(lock); has {
		return write(ctx, outer)
	}
	opts := r.Lease
	opts.Timeout = r.Waiter.Left()
	held, l, err := lease.Acquire(ctx, r.Client, lease.Resource.Ref(r.Namespace, leasePrefix+r.Name), opts)
	if apierrors.IsForbidden(err) {
		return write(ctx, lock{})
	} else if err != nil {
		return err
	}
	defer l.Release(true)
	return lease.Explain(held, write(context.WithValue(held, lockKey{}, lock{isHeld: true}), lock{true, l.HasWaited()}))
}

// checkStillLatest keeps a plan from being carried out after another run has changed the release. latest may be nil.
func (r Release) checkStillLatest(ctx context.Context, latest *Revision) error {
	history, err := r.history(ctx)
	switch now := history.Latest(); {
	case err != nil || now == nil && latest == nil:
		return err
	case now == nil || latest == nil || now.Version != latest.Version || now.Info.Status != latest.Info.Status:
		return errOvertaken
	}
	return nil
}

// maxTurns bounds how often a run plans anew for others that keep getting in first.
const maxTurns = 20

// untilCurrent repeats a try for as long as others overtake it before it has stored anything.
func untilCurrent(try func() (Result, error)) (Result, error) {
	for turn := 1; ; turn++ {
		if result, err := try(); !errors.Is(err, errOvertaken) || result.Operation != "" || turn == maxTurns {
			return result, err
		}
	}
}

func isLeased(revision *Revision) bool {
	return revision != nil && revision.Info.Status.IsPending() && revision.Labels[leased] != ""
}

// settledHistory waits for another Salt that is at work, and ends the revision of one that was killed.
func (r Release) settledHistory(ctx context.Context) (history History, remarks []string, err error) {
	history, err = r.history(ctx)
	end := func(latest *Revision) {
		remarks = []string{fmt.Sprintf("Revision %d did not end, so a new one takes its place", latest.Version)}
		latest.SetStatus(common.StatusFailed, unfinished)
	}
	switch {
	case !isLeased(history.Latest()):
	case r.Client.IsDryRun():
		end(history.Latest())
	default:
		err = r.exclusively(ctx, func(ctx context.Context, lock lock) (err error) {
			if history, err = r.history(ctx); !lock.isHeld || !isLeased(history.Latest()) {
				return err
			}
			end(history.Latest())
			return r.mark(ctx, history.Latest(), common.StatusFailed, "")
		})
	}
	if err == nil {
		err = r.refuseBusy(history)
	}
	return history, remarks, err
}

// refuseBusy cannot tell whether a run that holds no Lease is under way, or was killed.
func (r Release) refuseBusy(history History) error {
	latest := history.Latest()
	if latest == nil || !latest.Info.Status.IsPending() && latest.Info.Status != common.StatusUninstalling {
		return nil
	}
	wayOut, since := "remove it with the state kubernetes.helm_release_absent", latest.Info.LastDeployed
	if !latest.Info.Status.IsPending() {
		since = latest.Info.Deleted
	} else if good := history.lastGood(); good != nil {
		wayOut = fmt.Sprintf("run: kubernetes.helm_rollback %s revision=%d namespace=%s", r.Name, good.Version, r.Namespace)
	}
	return fmt.Errorf("Release %s has been %s since %s, as revision %d. Either another run is at work on it, or one was killed.\nIf none is at work, %s",
		r, latest.Info.Status, since.UTC().Format(time.RFC3339), latest.Version, wayOut)
}
