package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/digest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A plan's digest is made of what decides the plan, and of nothing that the server has answered to a dry run. So it is
// the same for a caller who may only read, and a webhook that stamps the time does not change it.

// RevisionPart names the part of a digest that has the latest revision of an app or a release.
const RevisionPart = "the revision"

// An Approval is what a call says of plans.
type Approval struct {
	// Approved, unless empty, is the digest of the only plan that may be written. IsWanted asks for the plan's.
	Approved string
	IsWanted bool
	// Key is the user's, for a digest that no record has one for.
	Key []byte
}

// NeedsDigest reports whether the call has a use for one.
func (a Approval) NeedsDigest() bool { return a.IsWanted || a.Approved != "" }

// Check refuses a plan with another digest than the approved one.
func (a Approval) Check(d *Digest) error {
	if a.Approved == "" || d.String() == a.Approved {
		return nil
	}
	const few = 10
	names, text := d.Differences(a.Approved), "this is not the approved plan, so nothing was written"
	wasDeployed := slices.Contains(names, RevisionPart)
	if len(names) > few {
		names = append(names[:few], fmt.Sprintf("and %d more", len(names)-few))
	}
	switch {
	case wasDeployed: // which may have given the digest its key, and so make every part look changed
		text += "\nThat plan was made for another revision, so there has been a deploy since"
	case names != nil:
		text += "\nChanged since then, in the source or in the cluster: " + strings.Join(names, ", ")
	}
	return fmt.Errorf("%s\nReview a new plan from kubernetes.plan, with the same arguments", text)
}

// Inputs are what a set was made from.
type Inputs struct {
	// Key hides the secrets among them. Without one, the digest leaves those out.
	Key []byte
	// Objects are the manifests, without anything that is random. They are nil if Rest decides them.
	Objects []object.Object
	// Rest has other things by name, such as "the chart". They hold no secret unless there is a key.
	Rest map[string]any
}

// A Digest stands for a plan.
type Digest struct {
	*digest.Digest
	// Uncovered are the objects in which it leaves out a secret value that is to be written.
	Uncovered []object.Ref
}

// Digest makes the plan's.
func (p Plan) Digest(ctx context.Context, in Inputs) (*Digest, error) {
	if err := p.set.Client.RequireFreshReads(); err != nil {
		return nil, err
	}
	s, d := p.set, &Digest{Digest: digest.New(in.Key)}
	shown := func(_ object.Ref, o object.Object) object.Object { return o }
	lives, all := map[object.Ref]object.Object{}, slices.Clone(in.Objects)
	for _, it := range s.items {
		lives[it.Ref.Identity()], all = it.Live, append(all, it.Live)
	}
	if in.Key == nil {
		blinder := s.Client.Secrets().BlinderOf(all)
		shown = func(ref object.Ref, o object.Object) object.Object {
			addressed := object.Object{"apiVersion": ref.APIVersion, "kind": ref.Kind} // which say what is secret in it
			maps.Copy(addressed, o)
			return blinder.Blind(addressed)
		}
	}
	d.Add("the arguments", s.Namespace, s.Manager, s.Force, s.Replace, s.Ignore, s.RemoveManualFields)
	for name, value := range in.Rest {
		d.Add(name, value)
	}
	for _, o := range in.Objects {
		ref := o.Ref()
		if _, isKnown := lives[ref.Identity()]; !isKnown {
			ref = registry.InNamespace(ref, s.Namespace)
		}
		visible, live := shown(ref, o), lives[ref.Identity()]
		if d.Add(ref.String(), visible); in.Key == nil && !d.addHidden(ref, o, visible, live) {
			d.Uncovered = append(d.Uncovered, ref)
		}
	}
	for _, it := range s.items {
		if it.Live == nil && it.PreviousManifests == nil { // its name may be random
			continue
		}
		views, err := s.decidingFields(ctx, it)
		if err != nil {
			return nil, err
		}
		d.Add(it.Ref.String(), it.Writes(), it.Live.Terminating(), it.isDueForRetry(), owner.Holder(it.Live, ""))
		for _, view := range views {
			d.Add(it.Ref.String(), shown(it.Ref, view))
		}
	}
	return d, nil
}

// decidingFields returns the live values of the fields that are declared, and of those that would go since they are not.
func (s *set) decidingFields(ctx context.Context, it *item) ([]object.Object, error) {
	fields, err := it.writer().Read(it.Live)
	if err != nil || it.Live == nil || !it.Writes() {
		return nil, err
	}
	body, _ := s.bodyOf(new(*it), fields) // without what is ignored, or left to whoever has filled it in
	views := []object.Object{it.Live.Declared(body).Copy(), fields.View().Copy()}
	if s.RemoveManualFields {
		views = append(views, mergePatch(owner.WithoutManual(it.Live, it.Desired, s.manualFieldsIn(it, it.Live)), it.Live))
	}
	views[0].Overlay(nil, s.Ignore)
	views[1].Overlay(nil, s.Ignore)
	if !slices.ContainsFunc(views, func(view object.Object) bool { return view.Get("spec", "replicas") != nil }) {
		return views, nil
	}
	// Also before the autoscaler's first change.
	autoscaler, err := s.autoscalerOf(ctx, it.Ref)
	if autoscaler != "" || apierrors.IsForbidden(err) && fields.WasScaledByController() {
		delete(views[0].Map("spec"), "replicas")
		delete(views[1].Map("spec"), "replicas")
	}
	if apierrors.IsForbidden(err) {
		err = nil
	}
	return views, err
}

// addHidden covers what a digest without a key may not have of a manifest, and reports whether it could. What stays
// as it is needs no hash. New values in a Secret that exists get a key that only its readers know: its UID and
// the values that it has now.
func (d *Digest) addHidden(ref object.Ref, desired, visible, live object.Object) (isCovered bool) {
	changed := object.ChangedFields(live.Declared(desired), desired)
	isWritten := func(hidden string) bool {
		return slices.ContainsFunc(changed, func(field string) bool { return strings.HasPrefix(hidden, field) })
	}
	var hasNewSecret bool
	object.Compare(desired, visible, nil, func(hidden object.Difference) {
		hasNewSecret = hasNewSecret || hidden.Before != nil && isWritten(hidden.Field)
	})
	if !hasNewSecret || live == nil || ref.GroupKind() != registry.Secret {
		return !hasNewSecret
	}
	d.Add(ref.String(), digest.Sum(digest.Sum([]byte(live.UID()), live["data"]), desired["data"]))
	return true
}
