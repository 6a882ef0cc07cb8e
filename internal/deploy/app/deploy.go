package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A Request is a set to deploy.
type Request struct {
	Documents []manifest.Document
	Hooks     hook.Set
	// Versions are those of the charts that the set was made from.
	Versions map[string]string
	Settings
	AllowEmpty, TakeOver           bool
	RollbackOnFailure, RetryFailed bool
	// HistoryLimit is 0 to keep the app's.
	HistoryLimit int

	// restores is the revision whose set this is, or 0.
	restores int
	// siblings is nil outside a group.
	siblings *siblings
}

// group returns the one that the app is to be in.
func (r Request) group(record *Record) string {
	switch {
	case r.restores != 0:
		return record.Group
	case r.siblings != nil:
		return r.siblings.group
	default:
		return ""
	}
}

// Deploy makes the cluster hold a set, and prunes what has left it. The result
// says what was done even when there is an error.
func (a App) Deploy(ctx context.Context, request Request) (result Result, err error) {
	p, err := a.plan(ctx, request)
	switch {
	case a.Client.IsDryRun() && err == nil:
		return p.preview(ctx)
	case err != nil && !a.isBusy(ctx):
		return result, err
	case err == nil && !p.hasWork() && p.isLatest():
		// Only good news about a revision that had failed is worth a write.
		result, err = p.look(ctx)
		if p.record.Latest().Outcome == Succeeded || err != nil && !p.wouldRollBack() {
			return result, err
		}
	}
	var isStale bool
	if p != nil {
		if isStale, err = a.confirm(ctx, p.leavers); err != nil {
			return Result{}, err
		}
	}
	home, err := p.makeHome(ctx)
	if err != nil {
		return Result{Applied: home}, err
	}
	err = a.exclusively(ctx, func(ctx context.Context, hasWaited bool) (err error) {
		if isStale || hasWaited || home != nil || !p.isCurrent(ctx) {
			if p, err = a.plan(ctx, request); err != nil {
				return a.finishRollback(ctx, request, &result, err)
			}
		}
		result, err = p.carry(ctx)
		return err
	})
	result.Applied = result.Applied.After(home)
	return result, err
}

// plan returns nil with an error.
func (a App) plan(ctx context.Context, request Request) (*plan, error) {
	p, err := a.survey(ctx, request)
	if err != nil {
		return nil, err
	}
	if rejected := p.record.Rejected; rejected != nil && rejected.Digest == p.digest && !request.RetryFailed && request.restores == 0 {
		return nil, rejection{*rejected}
	}
	if r := p.record; r.parent != nil && !r.Deleted && r.Group != request.group(r) && !request.TakeOver {
		if r.Group == "" {
			return nil, engine.BelongsTo("no group")
		}
		return nil, engine.BelongsTo("the group " + r.Group)
	}
	if err := p.complete(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

// isBusy reports that a deploy is under way, or was killed. A failure to plan
// may then be only that one's doing, and is worth the wait for its Lease.
func (a App) isBusy(ctx context.Context) bool {
	record, err := a.loadSettled(ctx)
	return err == nil && !a.Client.IsDryRun() && (record.Latest().Outcome == Deploying || record.owesRollback())
}

// isCurrent reports that no other deploy has come since the plan, as each starts by writing the record.
func (p *plan) isCurrent(ctx context.Context) bool {
	if p == nil {
		return false
	}
	record, err := p.load(ctx)
	return err == nil && record.parent.Version() == p.record.parent.Version()
}

// isLatest reports that a plan with no work is what the latest revision had in mind.
func (p *plan) isLatest() bool {
	latest := p.record.Latest()
	return latest.Outcome == Succeeded && p.restores == 0 || latest.Digest == p.digest && (latest.Outcome == Succeeded || latest.Outcome == Failed)
}

// look is a deploy that has nothing to write.
func (p *plan) look(ctx context.Context) (Result, error) {
	result := Result{Revision: p.record.Latest().Number, Applied: p.forecast, Remarks: p.leavers.remarks}
	return result, p.Waiter.Ready(ctx, p.awaited(p.forecast))
}

// awaited returns the changes of the objects that exist, and are the app's to wait for.
func (p *plan) awaited(report engine.Report) (changes engine.Report) {
	for i, change := range report {
		if e := p.entries[i]; !e.isLeftAlone() && (!e.handling.Leave || change.Result != nil && !change.Result.Terminating()) {
			changes = append(changes, change)
		}
	}
	return changes
}

func (p *plan) preview(ctx context.Context) (Result, error) {
	result, err := p.look(ctx)
	if err != nil || !p.hasWork() && p.isLatest() {
		return result, err
	}
	result.Remarks = append(p.interruption(), result.Remarks...)
	result.Hooks = hook.Planned(p.dueHooks(), p.operation)
	for i, e := range p.entries {
		if e.handling.Expect && p.forecast[i].Result == nil {
			result.IsUndecided, result.Remarks = true, append(result.Remarks, fmt.Sprintf("This would wait for %s to exist", e.ref()))
		}
	}
	if result.Deleted, result.Released, err = p.sweepAway(ctx, p.leavers); err != nil {
		return result, err
	}
	if !p.wouldMakeHome() && !p.Engine.Predictions.Creates(p.Client, p.home()) {
		err = p.rehearse(ctx, p.record)
	}
	return result, err
}

func (id ID) home() object.Ref { return kube.Namespaces.Ref("", id.Namespace) }

// wouldMakeHome reports that the app's own Namespace is in the set, and does not exist.
func (p *plan) wouldMakeHome() bool {
	return slices.ContainsFunc(p.forecast, func(change engine.Change) bool { return change.Ref == p.home() && change.Action == engine.Create })
}

// makeHome creates the Namespace that the Lease and the record need. It returns nil if there is no need.
func (p *plan) makeHome(ctx context.Context) (engine.Report, error) {
	if p == nil {
		return nil, nil
	}
	return p.createAhead(ctx, func(e *entry) bool { return e.ref() == p.home() })
}

// createAhead creates some of the set's new objects before the rest. It returns nil if there are none.
func (p *plan) createAhead(ctx context.Context, isChosen func(*entry) bool) (engine.Report, error) {
	var documents []manifest.Document
	for i, e := range p.entries {
		if isChosen(e) && p.forecast[i].Action == engine.Create {
			documents = append(documents, manifest.FromObject(e.desired).From(e.origin))
		}
	}
	if documents == nil {
		return nil, nil
	}
	opts := p.engine()
	opts.Between, opts.Admit = nil, p.admit
	return p.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return engine.Present(ctx, p.Client, documents, opts)
	})
}

// A rejection is the error for a set that has been rolled back from.
type rejection struct{ Revision }

func (r rejection) Error() string {
	return fmt.Sprintf("This set failed as revision %d, which led to a rollback. Change it, or set retry_failed: true to try it again. It failed thus:\n%s",
		r.Number, strings.TrimSpace(r.Reason))
}

func isRejection(err error) bool { return errors.As(err, &rejection{}) }
