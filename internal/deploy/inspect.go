package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// maxUnlocked is how long a revision counts as under way if no Lease can tell. The helm program gives up after 5 minutes.
const maxUnlocked = 15 * time.Minute

// A Report says how an app or a release stands, by its record and its objects alone.
type Report struct {
	Latest Revision
	Controls
	State
	// IsUnderWay says that another run is at work, so that what is wrong may be its doing.
	// The objects are then not read, unless the latest revision has succeeded.
	IsUnderWay bool
	// Objects has each one, whether it has drifted or not.
	Objects []engine.Drift
	// Unready are those that a wait would not pass.
	Unready []Unready
	// Goals say when each is ready.
	Goals []wait.Goal
}

// An Unready is an object with its diagnosis.
type Unready struct {
	Ref object.Ref
	wait.Status
}

// Drifted returns the objects that are known to differ.
func (r Report) Drifted() []engine.Drift {
	return slices.DeleteFunc(slices.Clone(r.Objects), func(d engine.Drift) bool { return !d.Exists() })
}

// Health returns the state of the worst object.
func (r Report) Health() wait.State {
	worst := wait.Ready
	for _, u := range r.Unready {
		worst = worst.OrWorse(u.State)
	}
	return worst
}

// Unknown returns an error if some objects could not be compared.
func (r Report) Unknown() (err error) {
	for _, d := range r.Objects {
		err = errors.Join(err, d.Unknown())
	}
	return err
}

// A Scope chooses objects. A nil one has all.
type Scope func(object.Ref) bool

// Inspect writes nothing, and needs no source. Its error is kube.ErrAbsent if there is no such app or release.
func (l Lifecycle) Inspect(ctx context.Context, scope Scope) (report Report, err error) {
	r, err := l.loadStored(ctx, 0)
	if err != nil {
		return report, err
	}
	report = Report{Latest: r.history.Latest(), Controls: r.record.Controls(), State: r.record.State()}
	if report.Latest.Outcome != Succeeded || report.IsRemoving {
		if report.IsUnderWay, err = r.isUnderWay(ctx); err != nil || report.IsUnderWay || report.IsRemoving {
			return report, err
		}
	}
	err = r.inspectObjects(ctx, scope, &report)
	// A deploy may have begun since the record was read.
	if !kube.IsOutage(err) && (err != nil || len(report.Drifted()) > 0 || report.Unready != nil) {
		var failure error
		report.IsUnderWay, failure = r.isUnderWay(ctx)
		err = cmp.Or(err, failure)
	}
	return report, err
}

// Compare returns how the objects differ from the last good revision, and the revisions.
// ignore adds to the fields that the revision ignores.
func (l Lifecycle) Compare(ctx context.Context, ignore []object.Path) ([]engine.Drift, History, error) {
	r, err := l.loadStored(ctx, 0)
	if err != nil {
		return nil, nil, err
	}
	if r.history.LastGood().Number == 0 {
		return nil, nil, fmt.Errorf("%s %s has no good revision to compare with", l.Noun, l.ID)
	}
	r.alsoIgnored = ignore
	all, err := r.findDrift(ctx, nil)
	return all, r.history, err
}

func (l Lifecycle) absent() error { return fmt.Errorf("%s %s %w", l.Noun, l.ID, kube.ErrAbsent) }

// loadStored starts a run whose objects are those of a revision, or with 0 of the one that is running.
func (l Lifecycle) loadStored(ctx context.Context, number int) (r *run, err error) {
	r = &run{Lifecycle: l, goal: Goal{Restores: number, AsStored: true}}
	if r.record, err = l.Store.Load(ctx, l.Options, r.goal); err != nil {
		return nil, err
	}
	if r.record.State().IsAbsent {
		return nil, l.absent()
	}
	r.history = r.record.History()
	return r, nil
}

// isUnderWay reports that another run is at work, or has been since the record was read.
func (r *run) isUnderWay(ctx context.Context) (bool, error) {
	isTaken, err := lease.IsTaken(ctx, r.Client, r.leaseRef())
	latest := r.history.Latest()
	isUnlocked := r.record.State().IsPendingWithoutLease || apierrors.IsForbidden(err) && latest.Outcome == Deploying
	switch {
	case isTaken || isUnlocked && r.Client.Since(latest.Time) < maxUnlocked:
		return true, nil
	case err != nil && !apierrors.IsForbidden(err):
		return false, err
	}
	isCurrent, err := r.record.IsCurrent(ctx)
	return !isCurrent, err
}

func (r *run) inspectObjects(ctx context.Context, scope Scope, report *Report) (err error) {
	if report.Objects, err = r.findDrift(ctx, scope); err != nil {
		return err
	}
	if report.Latest.Outcome != Succeeded {
		if report.Objects, err = r.allowForFailure(ctx, scope, report.Objects); err != nil {
			return err
		}
	}
	var awaited []engine.Object
	for _, d := range report.Objects {
		if !d.IsUnawaited && d.IsRead && (d.Live != nil || d.Action == engine.Create && !runsOnce(d.Desired)) {
			awaited = append(awaited, d.Object)
		}
	}
	if report.Goals, err = r.Goals(engine.AsTheyAre(awaited)); err != nil {
		return err
	}
	for i, status := range wait.Check(ctx, r.Client, report.Goals, r.Wait.Options) {
		if status.State != wait.Ready {
			report.Unready = append(report.Unready, Unready{report.Goals[i].Ref, status})
		}
	}
	return nil
}

// allowForFailure is for a latest revision that may have been written in part. What it has done, or has not
// got to, is no drift: an object has drifted only if it is neither as that revision nor as the last good one has it.
func (r *run) allowForFailure(ctx context.Context, scope Scope, running []engine.Drift) ([]engine.Drift, error) {
	ofGood, all := map[object.Ref]engine.Drift{}, running
	if r.history.LastGood().Number != 0 {
		for _, d := range running {
			ofGood[d.Ref.Identity()] = d
		}
		failed, err := r.loadStored(ctx, r.history.Latest().Number)
		if err == nil {
			all, err = failed.findDrift(ctx, scope)
		}
		if errors.Is(err, kube.ErrAbsent) { // it was killed before it had stored its set, and so before any write
			return running, nil
		} else if err != nil {
			return nil, err
		}
	}
	for i, d := range all {
		good, isInGood := ofGood[d.Ref.Identity()]
		delete(ofGood, d.Ref.Identity())
		switch {
		case isInGood && good.Action == engine.Unchanged:
			all[i] = good
		case !isInGood && d.Action == engine.Create:
			all[i] = engine.Drift{Change: engine.Change{Object: d.Object}}
		}
	}
	for _, d := range running {
		if _, isLeft := ofGood[d.Ref.Identity()]; isLeft && d.Live != nil {
			all = append(all, d)
		}
	}
	return all, nil
}

// findDrift compares the objects of a stored revision.
func (r *run) findDrift(ctx context.Context, scope Scope) (_ []engine.Drift, err error) {
	if r.desired, err = r.record.Desired(ctx); err != nil {
		return nil, err
	}
	r.known = r.desired.Inventory.ByIdentity()
	var objects []engine.Object
	for _, o := range r.desired.Objects {
		// What is no member has been deleted on purpose, by a filter.
		_, isMember := r.known[o.Ref.Identity()]
		if !isMember || scope != nil && !scope(o.Ref) {
			continue
		}
		// A Job cannot be edited to any effect, and its time to live is meant to remove it.
		isJob := o.Ref.GroupKind() == registry.Job
		o.Leave = o.Leave || isJob && (o.Live != nil || ready.Expires(o.Desired))
		o.Replace, o.ReplaceOnChange = false, ""
		objects = append(objects, o.Object)
	}
	return r.FindDrift(ctx, objects, r.storedOptions())
}

// runsOnce reports a Job, or a Pod that is like one.
func runsOnce(o object.Object) bool {
	kind, policy := o.Ref().GroupKind(), o.Text("spec", "restartPolicy")
	return kind == registry.Job || kind == registry.Pod && (policy == "Never" || policy == "OnFailure")
}

// storedOptions are those for putting a stored revision back in place, over anybody's edit.
func (r *run) storedOptions() engine.Options {
	opts := r.engineOptions()
	opts.Force, opts.IsStored, opts.TrustsAutoscalers = true, true, true
	opts.Replace, opts.Ordered, opts.SyncWaves = false, false, false
	opts.Ignore = slices.Concat(opts.Ignore, r.record.Controls().Ignore, r.alsoIgnored)
	opts.RemoveManualFields = opts.RemoveManualFields || r.record.Controls().RemovesManualFields
	return opts
}
