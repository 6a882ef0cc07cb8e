package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// keepAnnotations save an object from pruning, with these values.
var keepAnnotations = [][2]string{
	{"helm.sh/resource-policy", "keep"},
	{"cli-utils.sigs.k8s.io/on-remove", "keep"},
	{"client.lifecycle.config.k8s.io/deletion", "detach"},
	{kapp.DeleteStrategy.Key(), kapp.Orphan},
}

// protected are the namespaces that a cluster cannot do without.
var protected = []string{"default", "kube-system", "kube-public", "kube-node-lease"}

// A sweep is what is to become of some members.
type sweep struct {
	doomed, released []apply.Change
	// leaving are the identities that the record can do without afterwards.
	leaving map[object.Ref]bool
	// remarks are about what stays. strangers are about what is no longer the app's anyway.
	remarks, strangers []string
}

func (s sweep) hasWork() bool { return s.doomed != nil || s.released != nil }

// staying is what a sweep must not destroy along with something else.
type staying struct {
	refs map[object.Ref]bool
	// uids tell an object that the set reaches by another API group.
	uids map[string]bool
	// home is the namespace of the record, unless that is to go too.
	home string
}

func documentsOf(objects []object.Object) []manifest.Document {
	return snapshot{Objects: objects}.documents("in the app's record")
}

// find reads members as they are now.
func (a App) find(ctx context.Context, members []Member) (apply.Report, error) {
	named := make([]object.Object, len(members))
	for i, m := range members {
		named[i] = m.ref().Object()
	}
	return apply.Find(ctx, a.Client, documentsOf(named), a.engine())
}

func (a App) judge(ctx context.Context, members []Member, stay staying, others *siblings) (sweep, error) {
	s := sweep{leaving: map[object.Ref]bool{}}
	found, err := a.find(ctx, members)
	if err != nil {
		return s, err
	}
	var containers []apply.Change
	known := (&Record{Members: members}).byIdentity()
	for _, change := range found {
		m, isKnown := known[change.Ref.Identity()] // unless its kind has changed its scope
		live := change.Live
		switch s.leaving[m.ref().Identity()] = true; {
		case !isKnown || live == nil || stay.uids[live.UID()]:
		case !a.owns(live) && (!m.Made || setOf(live) != ""):
			if stay.refs[m.ref().Identity()] = true; !others.has(live) {
				s.strangers = append(s.strangers, fmt.Sprintf("%s stays: it is not this app's", change.Ref))
			}
		case whyKept(m, live) != "":
			s.released = append(s.released, change)
			s.spare(change, stay, whyKept(m, live))
		case holdsData(live) && !a.PruneData && !live.Terminating():
			s.hold(change, stay, "only prune_data: true deletes what holds data")
		case change.Ref.GroupKind() == registry.Namespace || change.Ref.GroupKind() == registry.CRD:
			containers = append(containers, change)
		default:
			s.doomed = append(s.doomed, change)
		}
	}
	for _, change := range containers {
		why, err := a.whyNeeded(ctx, change.Live, stay, others)
		if err != nil {
			return s, err
		}
		if why != "" && !change.Live.Terminating() {
			s.hold(change, stay, why)
		} else {
			s.doomed = append(s.doomed, change)
		}
	}
	return s, nil
}

func (s *sweep) spare(change apply.Change, stay staying, why string) {
	s.remarks, stay.refs[change.Ref.Identity()] = append(s.remarks, fmt.Sprintf("%s stays: %s", change.Ref, why)), true
}

// hold spares an object that stays a member, so that a later run can still delete it.
func (s *sweep) hold(change apply.Change, stay staying, why string) {
	s.spare(change, stay, why)
	delete(s.leaving, change.Ref.Identity())
}

func holdsData(o object.Object) bool {
	return registry.For(o.Ref().GroupKind()).HoldsData || registry.DeletesClaims(o)
}

// whyKept says why the app must never delete an object, or is empty.
func whyKept(m Member, live object.Object) string {
	switch {
	case m.UID != "" && m.UID != live.UID():
		return "it is another object than the one that the app made"
	case keepAnnotation(live) != "":
		return "it has the annotation " + keepAnnotation(live)
	case m.Keep:
		return "its manifest said so"
	case m.spared != "":
		return m.spared
	case live.Controller() != nil && !kapp.OwnedForDeletion.In(live):
		return fmt.Sprintf("it is controlled by %s %s", live.Controller().Text("kind"), live.Controller().Text("name"))
	case live.Ref().GroupKind() == registry.Namespace && slices.Contains(protected, live.Ref().Name):
		return "the cluster needs it"
	default:
		return ""
	}
}

func keepAnnotation(o object.Object) string {
	for _, each := range keepAnnotations {
		if o.IsAnnotated(each[0], each[1]) {
			return each[0]
		}
	}
	return ""
}

// sweepAway carries a sweep out, and waits if the call asks for that.
func (a App) sweepAway(ctx context.Context, s sweep) (deleted apply.Report, released []object.Ref, err error) {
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

func (a App) release(ctx context.Context, change apply.Change) error {
	patch := object.Object{"metadata": map[string]any{"uid": change.Live.UID(), "labels": map[string]any{owner.PartOf: nil}}}
	if keepAnnotation(change.Live) == kapp.DeleteStrategy.Key() {
		patch.Set("", "metadata", "labels", kapp.OrphanedLabel)
	}
	if err := lease.Check(ctx); err != nil {
		return err
	}
	_, err := a.Client.Merge(ctx, change.Resource, change.Live.Ref(), patch, owner.Update)
	return cluster.Explain(change.Ref, "release", err)
}

// delete deletes the very objects that were judged, in the order that their own annotations give.
func (a App) delete(ctx context.Context, doomed []apply.Change) (apply.Report, error) {
	judged, lives := map[string]object.Object{}, make([]object.Object, len(doomed))
	for i, change := range doomed {
		judged[change.Live.UID()], lives[i] = change.Live, change.Live
	}
	opts := a.engine()
	opts.Admit = func(live object.Object, _ *apply.Handling) error {
		if was := judged[live.UID()]; was == nil || setOf(live) != setOf(was) {
			return errors.New("it has just been replaced or taken over")
		}
		return nil
	}
	slices.SortFunc(lives, func(a, b object.Object) int { return cmp.Compare(a.Ref().Key(), b.Ref().Key()) })
	return a.Waiter.Bounded(ctx, func(ctx context.Context) (apply.Report, error) {
		return apply.Absent(ctx, a.Client, documentsOf(lives), opts)
	})
}
