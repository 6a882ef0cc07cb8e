package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A RollbackTarget chooses a revision. The zero value is the last good one that differs from the latest.
type RollbackTarget struct {
	Number int
	// Undo is the description of some revisions, and chooses the last good one before them.
	Undo string
}

// Rollback deploys an earlier revision again, as a new one.
func (l Lifecycle) Rollback(ctx context.Context, history History, to RollbackTarget) (Result, error) {
	if to.Undo != "" {
		return l.undo(ctx, history, to.Undo)
	}
	number := to.Number
	target := history.Newest(func(r Revision) bool {
		return r.Number == number || number == 0 && r.Outcome == Succeeded && r.Digest != history.Latest().Digest
	})
	switch {
	case target.Number != 0:
	case number == 0:
		return Result{}, fmt.Errorf("%s %s has no earlier good revision to return to", l.Noun, l.ID)
	default:
		return Result{}, fmt.Errorf("the history of %s %s has no revision %d; %s lists those that it has",
			l.Noun, l.ID, number, l.HistoryFunction)
	}
	result, err := l.Run(ctx, Goal{Restores: target.Number})
	result.Restores = target.Number
	return result, err
}

// undo does nothing where the described deploy has made no revision, or has been rolled back. So one step can
// follow any failure of a deploy to several clusters.
func (l Lifecycle) undo(ctx context.Context, history History, description string) (Result, error) {
	undoing, latest := "Undo of "+description, history.Latest()
	first := slices.IndexFunc(history, func(r Revision) bool { return r.isDescribedAs(description) })
	last := history.Newest(func(r Revision) bool { return r.isDescribedAs(description) })
	nothing := func(reason string) (Result, error) {
		return Result{Revision: latest.Number, Remarks: []string{"Nothing to undo: " + reason}}, nil
	}
	switch isOwn := latest.isDescribedAs(undoing); {
	case first < 0:
		return nothing(fmt.Sprintf("no revision has the description '%s'", description))
	case latest.Number == last.Number:
	case latest.Outcome == Succeeded && (isOwn || last.Outcome != Succeeded):
		return nothing(fmt.Sprintf("revision %d has replaced it", latest.Number))
	case !isOwn:
		return Result{}, fmt.Errorf("%s %s has been deployed again since, as revision %d; give 'revision' instead of 'undo'",
			l.Noun, l.ID, latest.Number)
	}
	good := history[:first].LastGood()
	if good.Number == 0 {
		return Result{}, fmt.Errorf("%s %s has no good revision before revision %d", l.Noun, l.ID, history[first].Number)
	}
	l.Description = cmp.Or(l.Description, undoing)
	return l.Rollback(ctx, history, RollbackTarget{Number: good.Number})
}

// wouldRollBack reports whether a failure of the run is followed by rollBackAfter.
// A pause is somebody's decision, which a rollback would undo.
func (r *run) wouldRollBack(failure error) bool {
	good := r.history.LastGood()
	return r.RollbackOnFailure && !r.isUnapproved && !ready.IsPaused(failure) && good.Digest != r.desired.Digest &&
		(good.Number != 0 || r.UninstallsFailedInstall)
}

// rollBackAfter returns to the last good revision, or removes a first install, and adds that to the failure.
// The lock is held.
func (r *run) rollBackAfter(ctx context.Context, failure error) error {
	good := r.history.LastGood().Number
	goal, step := Goal{Restores: good, IsAutomatic: true}, fmt.Sprintf("The rollback to revision %d", good)
	success := fmt.Sprintf("Rolled back to revision %d", good)
	switch {
	case len(r.history) == 0:
		goal, step = Goal{Remove: true}, "The rollback"
		success = "Uninstalled, since it has no good revision to return to"
	case good == 0:
		return fmt.Errorf("%w\nThere is no good revision to return to", failure)
	}
	undo, err := r.forRollback().plan(ctx, goal)
	if err == nil {
		err = undo.execute(ctx)
	}
	r.result.Rollback = new(undo.report())
	r.result.Rollback.Summary, r.result.Rollback.IsRemoved = nil, false
	if err != nil {
		return fmt.Errorf("%w\n%s failed too: %s", failure, step, err.Error()) // so that no ErrChanged repeats the deploy
	}
	return fmt.Errorf("%w\n%s", failure, strings.TrimSpace(success+"\n"+r.result.Rollback.Applied.KeptSizes()))
}

// forRollback gives a rollback the whole timeout, and none of the call's criteria, which are about the failed
// objects. It deletes no data, since nobody has seen a preview of it.
func (l Lifecycle) forRollback() Lifecycle {
	l.Engine = new(*l.Engine)
	l.StartTimeoutAt(time.Now())
	l.Wait.Criteria, l.BeforeWait, l.ConfirmSource = nil, nil, nil
	l.PruneData, l.RollbackOnFailure, l.RetryFailed = false, false, false
	l.Description, l.RemoveManualFields, l.Approval, l.MaxDeletions = "", false, engine.Approval{}, nil
	l.TakeOver = l.TakeOver && l.RollbackTakesOver
	return l
}
