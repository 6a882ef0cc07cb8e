package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// A store is the deploy.Store of a release. renderer is nil unless the call deploys a chart.
type store struct {
	Release
	renderer *renderer
}

// An update is the deploy.Record of a release: its revisions as they were loaded, and the one that a run adds.
type update struct {
	store
	goal     deploy.Goal
	history  History
	outcomes deploy.History
	record   *record
	// busy is the error for a latest revision that is under way, or was killed.
	busy error

	// revision has the desired objects. It is a new one, unless the run repairs or removes the latest.
	revision *Revision
	desired  *deploy.Desired
	// inventory has the objects of the revisions in force, which are also in previous, and those that are retained.
	inventory deploy.Inventory
	previous  map[object.Ref][]object.Object
	known     map[object.Ref]deploy.Member
	// inDeployed has the objects of the last good revision, which is never trimmed. It and previous go by keyOf.
	inDeployed map[object.Ref]bool
}

const unfinished = "It did not end"

// Load takes a pending revision of Salt's for failed, which it is once the lock is held.
func (s store) Load(ctx context.Context, opts deploy.Options, goal deploy.Goal) (_ deploy.Record, err error) {
	s.Options, s.renderer = opts, s.renderer.forPlan(ctx)
	u := &update{store: s, goal: goal, previous: map[object.Ref][]object.Object{}, inDeployed: map[object.Ref]bool{}}
	if u.history, err = u.loadHistory(ctx); err != nil {
		return nil, err
	}
	u.outcomes, u.busy = u.history.outcomes(), u.checkNotBusy(u.history)
	if u.outcomes.Latest().Outcome == deploy.Deploying && !goal.AsStored {
		u.history.Latest().SetStatus(common.StatusFailed, unfinished)
		if lease.IsHeld(ctx) {
			u.busy, err = nil, u.mark(ctx, u.history.Latest(), common.StatusFailed, "")
		}
	}
	if err == nil {
		u.record, err = u.loadRecord(ctx)
	}
	return u, err
}

// checkNotBusy cannot tell whether a run that holds no Lease is under way, or was killed.
func (r Release) checkNotBusy(history History) error {
	latest := history.Latest()
	if latest == nil || !latest.Info.Status.IsPending() && latest.Info.Status != common.StatusUninstalling {
		return nil
	}
	remedy, since := "remove it with the state kubernetes.helm_release_absent", latest.Info.LastDeployed
	if !latest.Info.Status.IsPending() {
		since = latest.Info.Deleted
	} else if good := history.outcomes().LastGood().Number; good != 0 {
		remedy = fmt.Sprintf("run: kubernetes.helm_rollback %s revision=%d namespace=%s", r.Name, good, r.Namespace)
	}
	return fmt.Errorf("Release %s has been %s since %s, as revision %d. "+
		"Either another run is changing it, or one was killed.\nIf no run is under way, %s",
		r, latest.Info.Status, since.UTC().Format(time.RFC3339), latest.Version, remedy)
}

func (u *update) Identities() (identities []object.Ref) {
	for _, revision := range u.history.inForce() {
		objects, _ := u.manifestsOf(revision) // as far as it can be read
		for _, o := range objects {
			identities = append(identities, u.keyOf(o.Desired))
		}
	}
	return identities
}

func (u *update) History() deploy.History { return u.outcomes }

func (u *update) Controls() deploy.Controls { return u.record.Controls }

func (u *update) State() deploy.State {
	if !u.history.isInstalled() {
		return deploy.State{IsAbsent: true}
	}
	status := u.history.Latest().Info.Status
	return deploy.State{
		IsRemoving:            status == common.StatusUninstalling,
		IsPendingWithoutLease: status.IsPending() && u.outcomes.Latest().Outcome != deploy.Deploying,
	}
}

func (u *update) IsCurrent(ctx context.Context) (bool, error) {
	history, err := u.loadHistory(ctx)
	if err != nil {
		return false, err
	}
	record, err := u.loadRecord(ctx)
	if err != nil || record.secret.Version() != u.record.secret.Version() {
		return false, err
	}
	return history.endsWith(u.history.Latest()), nil
}

// DryRun checks nothing, since Helm's storage has no dry run.
func (u *update) DryRun(context.Context) error { return nil }

// statuses are Helm's own words for each operation.
var statuses = map[hook.Operation]struct {
	pending           common.Status
	underWay, success string
}{
	hook.Install:  {common.StatusPendingInstall, "Initial install underway", "Install complete"},
	hook.Upgrade:  {common.StatusPendingUpgrade, "Preparing upgrade", "Upgrade complete"},
	hook.Rollback: {pending: common.StatusPendingRollback},
}

func (u *update) Begin(ctx context.Context) error {
	switch {
	case u.desired.IsRepair || u.goal.Remove && u.desired.Resumes:
		return nil
	case u.goal.Remove:
		return u.mark(ctx, u.revision, common.StatusUninstalling, "Deletion in progress")
	case u.busy != nil && u.goal.Restores == 0: // as Leases are forbidden, its writer may well be at work
		return u.busy
	}
	words := statuses[u.desired.Operation]
	u.revision.SetStatus(words.pending, cmp.Or(words.underWay, fmt.Sprintf("Rollback to %d", u.goal.Restores)))
	setActor(u.revision, u.Actor)
	delete(u.revision.Labels, leased)
	if lease.IsHeld(ctx) {
		u.revision.Labels[leased] = "true"
	}
	if err := u.create(ctx, u.revision); err != nil {
		return err
	}
	err := u.Save(ctx) // first, since the record has to name what only a trimmed revision did
	// After a failure, Finish trims the history.
	if err == nil && u.HistoryLimit != 0 && !u.goal.IsAutomatic {
		err = u.purge(ctx, u.history.beyond(u.HistoryLimit-1))
	}
	if err != nil {
		return errors.Join(err, u.markFailed(ctx, err.Error()))
	}
	return nil
}

func (u *update) Finish(ctx context.Context, end deploy.Ending) error {
	controls := u.record.Controls
	if u.goal.Remove {
		controls = deploy.Controls{}
	}
	switch err := u.saveRecord(ctx, u.entries(), controls); {
	case u.desired.IsRepair || u.goal.Remove && err != nil:
		return err
	case u.goal.Remove:
		return u.purge(ctx, u.history)
	case end.Failure != "":
		return errors.Join(err, u.markFailed(ctx, end.Failure))
	case err != nil:
		return errors.Join(err, u.markFailed(ctx, err.Error()))
	}
	description := cmp.Or(u.Client.Secrets().Scrub(u.Description), statuses[u.desired.Operation].success)
	if err := u.mark(ctx, u.revision, common.StatusDeployed, description); err != nil {
		return err
	}
	return u.supersedeEarlier(ctx)
}

func (u *update) markFailed(ctx context.Context, failure string) error {
	reason, _, _ := strings.Cut(u.Client.Secrets().Scrub(failure), "\n")
	reason = fmt.Sprintf("The %s failed: %.1000s", u.desired.Operation, reason)
	if u.Description != "" {
		reason = u.Client.Secrets().Scrub(u.Description) + deploy.ReasonSeparator + reason
	}
	return u.mark(ctx, u.revision, common.StatusFailed, reason)
}

// supersedeEarlier also ends the revisions that a killed run has left pending.
func (u *update) supersedeEarlier(ctx context.Context) error {
	history, err := u.loadHistory(ctx) // of which the oldest may have gone
	for _, revision := range history {
		switch status := revision.Info.Status; {
		case err != nil || revision.Version >= u.revision.Version:
		case status == common.StatusDeployed || status == common.StatusUninstalling:
			err = u.mark(ctx, revision, common.StatusSuperseded, "")
		case status.IsPending():
			err = u.mark(ctx, revision, common.StatusFailed, unfinished)
		}
	}
	if err != nil || !u.goal.IsAutomatic || u.HistoryLimit == 0 {
		return err
	}
	// The failed revision stays whatever the limit, since it says what to refuse.
	return u.purge(ctx, history[:max(len(history)-max(u.HistoryLimit, 2), 0)])
}
