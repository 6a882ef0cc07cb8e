package deploy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A pruning is what is to become of the members that have left the source. planPruning decides it.
type pruning struct {
	delete, unmark []engine.Object
	// forget are the identities that the inventory can do without afterwards. retain are those for a later run.
	forget, retain map[object.Ref]bool
	// stays says why each of the owner's objects is not deleted. foreign are no longer the owner's anyway.
	stays   map[object.Ref]string
	foreign []object.Ref
}

// withhold takes an object out of the deletions, and returns it. It is nil if it is not among them.
func (p *pruning) withhold(ref object.Ref) []engine.Object {
	i := slices.IndexFunc(p.delete, func(o engine.Object) bool { return o.Ref == ref })
	if i < 0 {
		return nil
	}
	withheld := []engine.Object{p.delete[i]}
	p.delete = slices.Delete(p.delete, i, i+1)
	delete(p.forget, ref.Identity())
	return withheld
}

// prune decides anew, since the rollout may have taken minutes.
func (r *run) prune(ctx context.Context, pruneData bool, waiting *engine.Engine) error {
	p, err := r.planPruning(ctx, pruneData, nil)
	if err != nil {
		return err
	}
	return r.executePruning(ctx, p, waiting)
}

// executePruning has waiting, unless that is nil, await the deletions. Until they
// are done their objects stay in the inventory, so that the next run waits too.
func (r *run) executePruning(ctx context.Context, p pruning, waiting *engine.Engine) error {
	if _, err := r.confirmSource(ctx, p); err != nil {
		return err
	}
	// What an earlier pass has said of these objects no longer holds.
	maps.DeleteFunc(r.stays, func(ref object.Ref, _ string) bool { return p.forget[ref.Identity()] })
	maps.Copy(r.stays, p.stays)
	for _, ref := range p.foreign {
		r.stays[ref] = "it is not this " + r.Noun + "'s"
	}
	for _, o := range p.unmark {
		if err := r.unmark(ctx, o); err != nil {
			return err
		}
		r.result.Released = append(r.result.Released, o.Ref)
	}
	deleted, err := r.delete(ctx, p.delete)
	if err == nil && waiting != nil {
		err = waiting.AwaitDeleted(ctx, deleted)
	}
	if err != nil {
		return err
	}
	r.desired.Inventory.Forget(p.forget)
	for i, m := range *r.desired.Inventory {
		(*r.desired.Inventory)[i].Retained = m.Retained || p.retain[m.Ref().Identity()]
	}
	return nil
}

// confirmSource makes sure of the source, if anything is to be deleted.
func (r *run) confirmSource(ctx context.Context, p pruning) (hasWaited bool, err error) {
	if r.ConfirmSource == nil || r.Client.IsDryRun() || p.delete == nil && !r.goal.Remove {
		return false, nil
	}
	waited, err := r.ConfirmSource(ctx)
	r.StartTimeoutAt(r.Wait.Since.Add(waited))
	return waited > 0, err
}

func (r *run) unmark(ctx context.Context, o engine.Object) error {
	if err := r.checkLock(ctx); err != nil {
		return err
	}
	patch := r.Unmark(o.Live)
	patch.Set(o.Live.UID(), "metadata", "uid")
	_, err := r.Client.Merge(ctx, o.Resource, o.Live.Ref(), patch, owner.Update)
	return kube.Explain(o.Ref, "release", err)
}

// delete deletes the very objects that were decided on, in the order that their own annotations give.
func (r *run) delete(ctx context.Context, objects []engine.Object) (engine.Changes, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	decided, lives := map[string]object.Object{}, make([]engine.Object, len(objects))
	for i, o := range objects {
		decided[o.Live.UID()], lives[i] = o.Live, engine.Object{Desired: o.Live, Ref: o.Ref, Origin: o.Origin}
	}
	slices.SortFunc(lives, func(a, b engine.Object) int { return compareRefs(a.Ref, b.Ref) })
	opts := r.engineOptions()
	opts.Admit = func(live object.Object, _ *engine.Handling) error {
		was := decided[live.UID()]
		if was == nil || r.Owns(live) != r.Owns(was) || len(owner.OtherTrackers(live, r.Tracker)) > 0 {
			return errors.New("it has just been replaced or taken over")
		}
		return nil
	}
	checkLock := func(ctx context.Context, _ engine.Changes) error { return r.checkLock(ctx) }
	deleted, err := r.Delete(ctx, lives, opts, engine.Deletion{BeforeStage: checkLock})
	r.result.Deleted = append(r.result.Deleted, deleted...)
	return deleted, err
}

func compareRefs(a, b object.Ref) int { return cmp.Compare(a.Key(), b.Key()) }
