package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// A decision is a pruning while it is being planned.
type decision struct {
	*run
	pruning
	// staying are the identities of the objects that no deletion may take along.
	staying map[object.Ref]bool
}

// planPruning is the one place that lets an app or a release delete an object. A reason never to delete one goes
// into the table of annotations or whyKept, and a reason to leave it to a later run into the list whyRetained below.
// pending are the writes that are still to be made.
func (r *run) planPruning(ctx context.Context, pruneData bool, pending engine.Changes) (pruning, error) {
	d := &decision{run: r, staying: map[object.Ref]bool{}}
	d.pruning = pruning{forget: map[object.Ref]bool{}, retain: map[object.Ref]bool{}, stays: map[object.Ref]string{}}
	err := d.findCandidates(ctx)
	if err != nil {
		return d.pruning, err
	}
	whyRetained := []func(context.Context, object.Object) (string, error){
		func(_ context.Context, live object.Object) (string, error) { return whyData(live, pruneData), nil },
		func(_ context.Context, live object.Object) (string, error) { return r.whyNotAllowed(live), nil },
		d.newUsers(pending).whyUsed,
		d.whyContentsNeeded, // last, since whatever stays keeps its Namespace and its CRD
	}
	for _, rule := range whyRetained {
		if err := d.retainBy(ctx, rule); err != nil {
			return d.pruning, err
		}
	}
	members := r.desired.Inventory.ByIdentity()
	for _, o := range d.pruning.delete {
		err = errors.Join(err, r.checkUID(members[o.Ref.Identity()], o.Live))
	}
	return d.pruning, err
}

// findCandidates reads the members that are no longer desired, and deletes those that are not kept for good.
func (d *decision) findCandidates(ctx context.Context) error {
	maps.Copy(d.staying, d.desired.Retained)
	desiredUIDs := map[string]bool{} // an object may be reached by two API groups
	for _, o := range d.desired.Objects {
		d.staying[o.Ref.Identity()], desiredUIDs[o.Live.UID()] = true, true
	}
	// An object that has become a hook is the hook's from now on, due or not. Its scope is not known here, so both count.
	left, isHook := slices.Clone(*d.desired.Inventory), map[object.Ref]bool{}
	for _, o := range d.desired.Hooks {
		identity := o.Ref().Identity()
		for _, identity.Namespace = range []string{cmp.Or(identity.Namespace, d.Namespace), ""} {
			isHook[identity] = !d.goal.Remove
		}
	}
	left.Forget(isHook)
	left.Forget(d.staying)
	for _, identity := range d.desired.Needed {
		d.staying[identity] = true
	}
	found, err := d.FindMembers(ctx, left)
	if err == nil {
		found, err = d.WithInterrupted(ctx, found)
	}
	if err != nil {
		return err
	}
	members := left.ByIdentity()
	for _, o := range found {
		if m, isMember := members[o.Ref.Identity()]; isMember { // an object whose kind has changed its scope is none
			d.forget[o.Ref.Identity()] = true
			if o.Live != nil && !desiredUIDs[o.Live.UID()] {
				d.decideOn(m, o)
			}
		}
	}
	return nil
}

func (d *decision) decideOn(m Member, o engine.Object) {
	switch why := d.whyKept(m, o); {
	case !d.Owns(o.Live) && (!m.Made || o.Live.Text("metadata", "labels", owner.PartOf) != ""):
		if d.desired.IsInGroup == nil || !d.desired.IsInGroup(o.Live) {
			d.foreign = append(d.foreign, o.Ref)
		}
	case why != "":
		d.pruning.stays[o.Ref] = why
		if !d.KeepsMarks || d.whyGivenBack(m) != "" {
			d.pruning.unmark = append(d.pruning.unmark, o)
		}
	default:
		d.pruning.delete = append(d.pruning.delete, o)
		return
	}
	d.staying[o.Ref.Identity()] = true
}

// retainBy leaves to a later run the deletions that a rule has a reason against.
func (d *decision) retainBy(ctx context.Context, rule func(context.Context, object.Object) (string, error)) error {
	var rest []engine.Object
	for _, o := range d.pruning.delete {
		switch why, err := rule(ctx, o.Live); {
		case err != nil:
			return err
		case why != "" && !o.Live.Terminating():
			d.pruning.stays[o.Ref], d.retain[o.Ref.Identity()], d.staying[o.Ref.Identity()] = why, true, true
			delete(d.forget, o.Ref.Identity())
		default:
			rest = append(rest, o)
		}
	}
	d.pruning.delete = rest
	return nil
}

// protected are the namespaces that a cluster cannot do without.
var protected = []string{"default", "kube-system", "kube-public", "kube-node-lease"}

// whyKept says why an object must never be deleted, or is empty.
func (r *run) whyKept(m Member, o engine.Object) string {
	mark := cmp.Or(annotation.KeepMark(o.Live), annotation.KeepMark(m.Manifest))
	others := owner.OtherTrackers(o.Live, r.Tracker)
	switch controller := o.Live.Controller(); {
	case mark != "":
		return "it has the " + mark
	case len(others) > 0:
		return "it belongs to " + others[0].Name + " too"
	case controller != nil && !annotation.KappOwnedForDeletion.In(o.Live):
		return fmt.Sprintf("it is controlled by %s %s", controller.Text("kind"), controller.Text("name"))
	case o.Ref.GroupKind() == registry.Namespace && slices.Contains(protected, o.Ref.Name):
		return "the cluster needs it"
	case m.Made && m.UID != o.Live.UID():
		return "it is another object than the one that the app made"
	case m.Keep:
		return "its manifest said so"
	default:
		return cmp.Or(r.whyGivenBack(m), r.desired.WhyKept[o.Ref.Identity()])
	}
}

// whyGivenBack is the reason to keep an object whose adoption has not succeeded, or is being undone.
func (r *run) whyGivenBack(m Member) string {
	switch why := fmt.Sprintf("it was there before revision %d adopted it", m.Adopted); {
	case m.Tentative:
		return why + ", and no deploy of it has succeeded"
	case r.goal.Restores != 0 && m.Adopted > r.goal.Restores:
		return why
	default:
		return ""
	}
}

func whyData(live object.Object, pruneData bool) string {
	if !pruneData && (registry.For(live.Ref().GroupKind()).HoldsData || registry.DeletesClaims(live)) {
		return "only prune_data: true deletes what holds data"
	}
	return ""
}

// checkUID refuses to decide on an object that has a new UID, and of its app only the label.
// A restore from a backup gives new UIDs, but anybody may have copied a label.
func (r *run) checkUID(m Member, live object.Object) error {
	if m.UID == "" || m.UID == live.UID() {
		return nil
	}
	if fields, err := r.Manager.Read(live); err != nil || fields.OwnsAny() {
		return err
	}
	return fmt.Errorf("%s has the app's label, but another UID and not the app's field manager, so it may be "+
		"somebody's copy. If it is the app's, deploy the app with it once, or delete it by hand; "+
		"if not, remove its label %s", live.Ref(), owner.PartOf)
}
