package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/order"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// shapeObjects turns the source's objects into those that are applied. Hashes are taken
// before anything is copied from the live objects, so that they depend on the source alone.
func (u *update) shapeObjects(ctx context.Context) error {
	for _, o := range u.desired.Objects {
		if isReserved(o.Ref) {
			return o.Explain(errors.New("that name is kept for the records of apps"))
		}
		if err := kapp.Check(o.Desired); err != nil {
			return o.Explain(err)
		}
		delete(o.Desired.Map("metadata", "labels"), owner.PartOf)
		u.config.Label(o.Desired)
	}
	if err := u.nameVersions(ctx, time.Now()); err != nil {
		return err
	}
	var desired, lives []object.Object
	isTaken, label := map[object.Ref]bool{}, u.label()
	setLabel := func(o, _ object.Object) { o.Set(label, "metadata", "labels", owner.PartOf) }
	for _, o := range u.desired.Objects {
		if isTaken[o.Ref.Identity()] {
			return o.Explain(errors.New("that is also the name of a version of another object"))
		}
		isTaken[o.Ref.Identity()] = true
		u.chooseHandling(o)
		u.config.Rebase(o.Desired, o.Live)
		setLabel(o.Desired, nil)
		o.Complete = setLabel // whatever is ignored, since an object without it could never be pruned
		o.Readiness = u.config.Readiness
		desired, lives = append(desired, o.Desired), append(lives, o.Live)
	}
	kapp.KeepLabels(desired, lives)
	u.markConfiguration()
	// The rules of deletion are checked now, while the source can still correct them.
	_, err := order.Deleting(desired, func(int) bool { return false })
	return err
}

// isOnlyNamed reports an object that the source names, but that is not the app's to write.
func isOnlyNamed(o object.Object) bool {
	return annotation.KappExists.In(o) || annotation.KappNoop.In(o)
}

// chooseHandling follows the annotations of kapp, Argo CD and Flux. Adoption alone is never a reason to replace.
func (u *update) chooseHandling(o *deploy.Object) {
	member, isKnown := u.known[o.Ref.Identity()]
	if !isKnown {
		member = u.siblings.memberAt(o.Ref.Identity(), u.record.Key)
	}
	other := owner.Holder(o.Live, u.label())
	isLost := u.goal.Restores != 0 && !u.goal.AsStored && !u.TakeOver && !u.owns(o.Live) && other != ""
	if isLost {
		u.Warn(fmt.Sprintf("%s is not rolled back, since it now belongs to %s", o.Ref, other))
	}
	strategy := annotation.KappUpdateStrategy.Of(o.Desired)
	o.Expect, o.IsUnawaited = annotation.KappExists.In(o.Desired), isOnlyNamed(o.Desired) || isLost
	o.Leave = annotation.KappNoop.In(o.Desired) && !o.Expect || strategy == kapp.Skip && o.Live != nil || isLost
	o.Replace = strategy == kapp.FallbackOnReplace || strategy == kapp.AlwaysReplace
	if strategy == kapp.AlwaysReplace && u.owns(o.Live) {
		o.ReplaceOnChange = "its update-strategy is " + strategy
	}
	hasOption := func(option string) bool { return annotation.ArgoSyncOptions.Has(o.Desired, option) }
	o.Replace = o.Replace || hasOption(annotation.ArgoReplace) && hasOption(annotation.ArgoForce)
	if warning := o.FollowFlux(); warning != "" {
		u.Warn(warning)
	}
	member.Made, member.Keep = false, o.IsUnawaited || o.Leave && annotation.KeepMark(o.Desired) != ""
	o.Member = member
	if o.Ref.GroupKind() == registry.Job {
		u.handleJob(o, isKnown)
	}
}

// handleJob has a Job replaced, and so run again, when its manifest changes.
func (u *update) handleJob(o *deploy.Object, isKnown bool) {
	if o.Writes() && !annotation.KappVersioned.In(o.Desired) {
		o.Desired.Set(u.hashManifest(o.Desired), "metadata", "annotations", deploy.ManifestHash)
	}
	o.JobHash, o.Replace, o.Retry = deploy.ManifestHashOf(o.Desired), true, u.RetryFailed
	// Under another record's key, the same manifest has another hash.
	if isKnown && u.owns(o.Live) && deploy.ManifestHashOf(o.Live) != o.JobHash {
		o.ReplaceOnChange = "its manifest has changed"
	}
}

// hashManifest leaves out what is ignored, since a change there is none.
func (u *update) hashManifest(o object.Object) string { return u.record.hash(u.withoutIgnored(o)) }

func (u *update) withoutIgnored(o object.Object) object.Object {
	if u.source.Ignore != nil {
		o = o.Copy()
		o.Overlay(nil, u.source.Ignore)
	}
	return o
}

// admit refuses what is another's, but lets an object move within a group.
func (u *update) admit(live object.Object, h *engine.Handling) error {
	h.PreviousManager = ""
	switch other := owner.OfLabel(live); {
	case u.siblings.hasGivenUp(live) && other != "" && other != u.manager():
		h.Force, h.PreviousManager = true, other
	case u.owns(live) && !u.TakeOver:
	case u.siblings.hasGivenUp(live) && !u.owns(live):
		h.Force = true
	default:
		return engine.Guard(u.label(), u.TakeOver)(live, h)
	}
	return nil
}
