package app

import (
	"context"
	"errors"
	"fmt"
)

// Rollback deploys the set of a revision, with that revision's settings. With 0 it is
// the last good one whose set is not the latest. base gives the rest of the request.
func (a App) Rollback(ctx context.Context, number int, base Request) (Result, error) {
	record, err := a.Read(ctx)
	if err != nil {
		return Result{}, err
	}
	target := record.newest(func(r Revision) bool {
		return r.Number == number || number == 0 && r.Outcome == Succeeded && r.Digest != record.Latest().Digest
	})
	switch {
	case target.Number != 0:
	case number == 0:
		return Result{}, fmt.Errorf("app %s has no earlier good revision to return to", a.ID)
	default:
		return Result{}, fmt.Errorf("the history of app %s has no revision %d; app_history lists those that it has", a.ID, number)
	}
	request, err := a.restoring(ctx, record, target, base)
	if err != nil {
		return Result{}, err
	}
	result, err := a.Deploy(ctx, request)
	result.Restores = target.Number
	return result, err
}

func (a App) restoring(ctx context.Context, record *Record, target Revision, base Request) (Request, error) {
	set, err := a.loadSet(ctx, target.Number)
	if err != nil {
		return base, err
	}
	if err := a.restoreSecrets(ctx, record, &set); err != nil {
		return base, fmt.Errorf("revision %d cannot be restored, and nothing was written: %w", target.Number, err)
	}
	set.teach(a.Client.Secrets())
	base.Documents, base.Settings = set.documents(fmt.Sprintf("revision %d", target.Number)), set.Settings
	base.Hooks, base.Versions = set.Set, target.Versions
	base.restores, base.AllowEmpty, base.RollbackOnFailure = target.Number, true, false
	return base, nil
}

// wouldRollBack reports whether a failure of the plan has a good revision to return to.
func (p *plan) wouldRollBack() bool {
	good := p.record.lastGood()
	return p.RollbackOnFailure && good.Number != 0 && good.Digest != p.digest
}

// rollBackAfter returns to the last good revision, and says so in the failure. The Lease is held.
func (a App) rollBackAfter(ctx context.Context, failed Request, result *Result, failure error) error {
	record, err := a.load(ctx)
	if err != nil {
		return errors.Join(failure, err)
	}
	good := record.lastGood()
	// Nobody has seen what this deletes.
	a.Waiter, a.PruneData = a.Waiter.Afresh(), false
	request, err := a.restoring(ctx, record, good, Request{siblings: failed.siblings})
	var p *plan
	if err == nil {
		p, err = a.plan(ctx, request)
	}
	if result.Rollback = &(Result{}); err == nil {
		*result.Rollback, err = p.carry(ctx)
	}
	if err != nil {
		return fmt.Errorf("%w\nThe rollback to revision %d failed too: %w", failure, good.Number, err)
	}
	return fmt.Errorf("%w\nRolled back to revision %d", failure, good.Number)
}

// owesRollback reports that a run was killed between its failure and the end of its rollback.
func (r *Record) owesRollback() bool {
	latest := r.Latest()
	return r.Rejected != nil && (latest.Number == r.Rejected.Number || latest.Outcome == Deploying && latest.Restores == r.lastGood().Number)
}

// finishRollback returns failure, after doing what a killed run has left undone. The Lease is held.
func (a App) finishRollback(ctx context.Context, request Request, result *Result, failure error) error {
	if !isRejection(failure) {
		return failure
	}
	record, err := a.load(ctx)
	if err != nil || !record.owesRollback() {
		return errors.Join(failure, err)
	}
	return a.rollBackAfter(ctx, request, result, failure)
}
