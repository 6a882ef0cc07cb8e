package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/prune"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A sweep is what is to become of some members.
type sweep struct {
	doomed, released []engine.Change
	// leaving are the identities that the record can do without afterwards.
	leaving map[object.Ref]bool
	// remarks are about what stays. strangers are about what is no longer the app's anyway.
	remarks, strangers []string
}

func (s sweep) hasWork() bool { return s.doomed != nil || s.released != nil }

func documentsOf(objects []object.Object) []manifest.Document {
	return snapshot{Objects: objects}.documents("in the app's record")
}

// find reads members as they are now.
func (a App) find(ctx context.Context, members []Member) (engine.Report, error) {
	named := make([]object.Object, len(members))
	for i, m := range members {
		named[i] = m.ref().Object()
	}
	return engine.Find(ctx, a.Client, documentsOf(named), a.engine())
}

// rules returns those for a sweep, in which the given identities stay.
func (a App) rules(staying map[object.Ref]bool, others *siblings) prune.Rules {
	for _, identity := range others.wanted() {
		staying[identity] = true
	}
	return prune.Rules{Client: a.Client, Foresight: a.Engine.Predictions, Self: a.label(), PruneData: a.PruneData, Staying: staying, Home: a.Namespace}
}

// judge decides on some of the record's members. uids are of objects that the set reaches by another API group.
func (a App) judge(ctx context.Context, record *Record, members []Member, rules prune.Rules, uids map[string]bool, others *siblings) (sweep, error) {
	s := sweep{leaving: map[object.Ref]bool{}}
	found, err := a.find(ctx, members)
	if err != nil {
		return s, err
	}
	var candidates []prune.Candidate
	known := (&Record{Members: members}).byIdentity()
	for _, change := range found {
		m, isKnown := known[change.Ref.Identity()] // unless its kind has changed its scope
		live := change.Live
		switch s.leaving[m.ref().Identity()] = true; {
		case !isKnown || live == nil || uids[live.UID()]:
		case !a.owns(live) && (!m.Made || setOf(live) != ""):
			if rules.Staying[m.ref().Identity()] = true; !others.has(live) {
				s.strangers = append(s.strangers, fmt.Sprintf("%s stays: it is not this app's", change.Ref))
			}
		default:
			candidates = append(candidates, prune.Candidate{Change: change, Spared: record.whySpared(m, live)})
		}
	}
	decision, err := rules.Decide(ctx, candidates)
	s.doomed, s.released, s.remarks = decision.Delete, decision.Release, decision.Remarks
	for _, change := range decision.Retain {
		delete(s.leaving, change.Ref.Identity())
	}
	for _, change := range s.doomed {
		err = errors.Join(err, a.checkOrigin(known[change.Ref.Identity()], change.Live))
	}
	return s, err
}

// whySpared is the record's own reason never to delete a member, or is empty.
func (r *Record) whySpared(m Member, live object.Object) string {
	switch {
	case m.Made && m.UID != live.UID():
		return "it is another object than the one that the app made"
	case m.Keep:
		return "its manifest said so"
	case m.Tentative || m.Adopted > r.lastGood().Number && !r.Deleted:
		return fmt.Sprintf("it was there before revision %d adopted it, and no deploy of it has succeeded", m.Adopted)
	default:
		return m.spared
	}
}

// checkOrigin refuses to decide on an object that has a new UID, and of the app only the label.
// A restore from a backup gives new UIDs, but anybody may have copied a label.
func (a App) checkOrigin(m Member, live object.Object) error {
	if m.UID == "" || m.UID == live.UID() {
		return nil
	}
	if fields, err := a.manager().Read(live); err != nil || fields.OwnsAny() {
		return err
	}
	return fmt.Errorf("%s has the app's label, but another UID and not the app's field manager, so it may be somebody's copy. "+
		"If it is the app's, deploy the app with it once, or delete it by hand; if not, remove its label %s", live.Ref(), owner.PartOf)
}

// confirm makes sure of the source, if a sweep is to delete anything.
func (a App) confirm(ctx context.Context, s sweep) (hasWaited bool, err error) {
	if s.doomed == nil {
		return false, nil
	}
	return a.Waiter.ConfirmSource(ctx)
}

// sweepAway carries a sweep out, and waits if the call asks for that.
func (a App) sweepAway(ctx context.Context, s sweep) (deleted engine.Report, released []object.Ref, err error) {
	if _, err := a.confirm(ctx, s); err != nil {
		return nil, nil, err
	}
	for _, change := range s.released {
		if err := a.release(ctx, change); err != nil {
			return nil, released, err
		}
		released = append(released, change.Ref)
	}
	if deleted, err = a.delete(ctx, s.doomed); err == nil {
		err = a.Waiter.Gone(ctx, deleted)
	}
	return deleted, released, err
}

func (a App) release(ctx context.Context, change engine.Change) error {
	patch := object.Object{"metadata": map[string]any{"uid": change.Live.UID(), "labels": map[string]any{owner.PartOf: nil}}}
	if change.Live.IsAnnotated(kapp.DeleteStrategy.Key(), kapp.Orphan) {
		patch.Set("", "metadata", "labels", kapp.OrphanedLabel)
	}
	if err := lease.Check(ctx); err != nil {
		return err
	}
	_, err := a.Client.Merge(ctx, change.Resource, change.Live.Ref(), patch, owner.Update)
	return kube.Explain(change.Ref, "release", err)
}

// delete deletes the very objects that were judged, in the order that their own annotations give.
func (a App) delete(ctx context.Context, doomed []engine.Change) (engine.Report, error) {
	judged, lives := map[string]object.Object{}, make([]object.Object, len(doomed))
	for i, change := range doomed {
		judged[change.Live.UID()], lives[i] = change.Live, change.Live
	}
	opts := a.engine()
	opts.Admit = func(live object.Object, _ *engine.Handling) error {
		if was := judged[live.UID()]; was == nil || setOf(live) != setOf(was) {
			return errors.New("it has just been replaced or taken over")
		}
		return nil
	}
	slices.SortFunc(lives, func(a, b object.Object) int { return cmp.Compare(a.Ref().Key(), b.Ref().Key()) })
	return a.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return engine.Absent(ctx, a.Client, documentsOf(lives), opts)
	})
}
