package app

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// Delete deletes an app or, with a filter, some of its objects. What holds data
// and stays is left in the record, so that a later call can still delete it.
func (a App) Delete(ctx context.Context, filter Filter) (Result, error) {
	return a.remove(ctx, filter, nil)
}

// A removal is a deletion that has been worked out, and has written nothing.
type removal struct {
	App
	record  *Record
	isWhole bool
	hooks   *hookrun.Runner
	sweep
}

func (a App) remove(ctx context.Context, filter Filter, others *siblings) (result Result, err error) {
	r, err := a.planRemoval(ctx, filter, others)
	if err != nil {
		return result, err
	}
	result.Remarks = r.remarks
	isDue := r.isWhole && r.record.parent != nil && !r.record.Deleted
	switch {
	case !isDue && !r.isEmptied() && !r.hasWork():
		return result, nil
	case a.Client.IsDryRun():
		result.IsRemoved = isDue
		err = r.preview(ctx, &result)
		return result, err
	}
	if isDue || r.doomed != nil {
		if _, err := a.Waiter.ConfirmSource(ctx); err != nil {
			return result, err
		}
	}
	var home engine.Report
	err = a.exclusively(ctx, func(ctx context.Context, _ bool) (err error) {
		if r, err = a.planRemoval(ctx, filter, others); err == nil && r.record.parent != nil {
			home, err = r.carry(ctx, &result)
		}
		return err
	})
	if result.Deleted = append(result.Deleted, home...); err == nil {
		result.IsRemoved, err = isDue, a.Waiter.Gone(ctx, home)
	}
	return result, err
}

func (a App) planRemoval(ctx context.Context, filter Filter, others *siblings) (*removal, error) {
	record, err := a.loadSettled(ctx)
	r := &removal{App: a, record: record, isWhole: filter.isEmpty(), hooks: a.hookRunner(nil)}
	if err != nil || record.parent == nil {
		return r, err
	}
	if err := r.loadHooks(ctx); err != nil {
		return nil, err
	}
	rules := a.rules(map[object.Ref]bool{}, others)
	rules.IsRemoval = true
	if r.isWhole {
		rules.Home = ""
		if err := r.enlistOffspring(ctx); err != nil {
			return nil, err
		}
	}
	chosen, err := a.choose(ctx, record.Members, filter)
	if err != nil {
		return nil, err
	}
	isChosen := map[object.Ref]bool{}
	for _, change := range chosen {
		isChosen[change.Ref.Identity()] = true
	}
	var members, moved []Member
	for _, m := range record.Members {
		switch identity := m.ref().Identity(); {
		case !isChosen[identity]:
			rules.Staying[identity] = true
		case !others.want(identity) || record.hasLaterVersion(identity):
			members = append(members, m)
		case a.Client.IsDryRun(): // in which it has not changed hands
			moved = append(moved, m)
		default:
			m.spared = "another app of the group names it"
			members = append(members, m)
		}
	}
	r.sweep, err = a.judge(ctx, record, members, rules, nil, others)
	for _, m := range moved {
		r.leaving[m.ref().Identity()] = true
	}
	if len(chosen) == 0 && !r.isWhole {
		r.remarks = []string{"No object of the app passes the filters"}
	}
	return r, err
}

func (r *Record) hasLaterVersion(identity object.Ref) bool {
	base, number := kapp.SplitVersion(identity)
	return number > 0 && slices.ContainsFunc(r.Members, func(m Member) bool {
		of, n := kapp.SplitVersion(m.ref().Identity())
		return of == base && n > number
	})
}

// preview also lets later previews know whether the record would go.
func (r *removal) preview(ctx context.Context, result *Result) (err error) {
	result.Hooks = hook.Planned(r.hooks.Hooks, hook.Delete)
	if !r.record.Deleting {
		if err := r.hooks.Check(ctx, hook.Delete); err != nil {
			return err
		}
	}
	if result.Deleted, result.Released, err = r.sweepAway(ctx, r.sweep); err != nil {
		return err
	}
	if err = r.rehearse(ctx, r.record); err == nil && r.isEmptied() {
		_, err = engine.Absent(ctx, r.Client, documentsOf([]object.Object{r.recordRef().Object()}), r.engine())
	}
	return err
}

func (r *removal) isEmptied() bool {
	return r.isWhole && r.record.parent != nil && len(r.leaving) == len(r.record.Members)
}

// enlistOffspring makes members of them, since nothing would lead to them once their makers are gone.
func (r *removal) enlistOffspring(ctx context.Context) error {
	found, err := r.offspring(ctx, r.record.Members)
	known := r.record.byIdentity()
	for _, o := range found {
		if _, isKnown := known[o.Ref().Identity()]; !isKnown {
			m := Member{UID: o.UID(), Made: true}.at(o.Ref())
			r.record.Members, known[o.Ref().Identity()] = append(r.record.Members, m), m
		}
	}
	return err
}

// carry deletes the app's own Namespace only when all else is gone, since the record goes with it.
func (r *removal) carry(ctx context.Context, result *Result) (home engine.Report, err error) {
	var last []engine.Change
	if i := slices.IndexFunc(r.doomed, func(change engine.Change) bool { return change.Ref == r.home() }); i >= 0 {
		last = append(last, r.doomed[i])
		r.doomed = slices.Delete(r.doomed, i, i+1)
		delete(r.leaving, r.home().Identity())
	}
	result.Remarks = slices.Concat(r.remarks, r.strangers)
	if err := r.sweepAmidHooks(ctx, result); err != nil {
		return nil, err
	}
	if r.record.forget(r.leaving); r.isWhole {
		r.record.Deleted, r.record.Deleting, r.record.Revisions, r.record.Rejected = true, false, nil, nil
	}
	if err := r.save(ctx, r.record); err != nil || !r.isWhole {
		return nil, err
	}
	if err := r.dropSets(ctx, nil, true); err != nil {
		return nil, err
	}
	if home, err = r.delete(ctx, last); err != nil || last == nil && len(r.record.Members) > 0 {
		return home, err
	}
	// The Lease may have gone with the Namespace already.
	_, err = r.Client.Delete(context.WithoutCancel(ctx), kube.Secrets, r.record.parent, kube.DeleteOptions{})
	return home, kube.Explain(r.recordRef(), "delete", err)
}
