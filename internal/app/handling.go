package app

import (
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// manifestHash is the annotation by which a Job, or a version, says what it was made from.
const manifestHash = domain + "manifest-hash"

// A run is what became of a Job, which its time to live may have removed since.
type run struct {
	Hash   string `json:"hash"`
	Failed bool   `json:"failed,omitempty"`
}

func hashOf(o object.Object) string { return o.Text("metadata", "annotations", manifestHash) }

// chooseHandling follows kapp's strategies. Adoption alone is never a reason to replace.
func (p *plan) chooseHandling(e *entry) error {
	strategy := kapp.UpdateStrategy.Of(e.desired)
	if other := owner.AppOf(e.live); p.restores != 0 && !p.TakeOver && other != "" && !p.owns(e.live) {
		p.Engine.Warn(fmt.Sprintf("%s is not rolled back, since it belongs to the app %s by now", e.ref(), other))
		e.isLost = true
	}
	e.handling = apply.Handling{
		Expect:  kapp.Exists.In(e.desired),
		Leave:   kapp.Noop.In(e.desired) && !kapp.Exists.In(e.desired) || strategy == kapp.Skip && e.live != nil || e.isLost,
		Replace: strategy == kapp.FallbackOnReplace || strategy == kapp.AlwaysReplace,
	}
	e.member.Keep = e.isLeftAlone() || e.handling.Leave && keepAnnotation(e.desired) != ""
	if strategy == kapp.AlwaysReplace && p.owns(e.live) {
		e.handling.ReplaceOnChange = "its update-strategy is " + strategy
	}
	if e.ref().GroupKind() == registry.Job && e.handling.Writes() {
		return p.handleJob(e)
	}
	return nil
}

func (p *plan) handleJob(e *entry) error {
	if !kapp.Versioned.In(e.desired) {
		e.desired.Set(p.hashManifest(e.desired), "metadata", "annotations", manifestHash)
	}
	hash, earlier := hashOf(e.desired), e.member.Run
	e.handling.Replace, e.handling.Retry = true, p.RetryFailed
	// Under another record's key, the same manifest has another hash.
	if _, isKnown := p.known[e.ref().Identity()]; isKnown && p.owns(e.live) && hashOf(e.live) != hash {
		e.handling.ReplaceOnChange = "its manifest has changed"
	}
	hasExpired := (e.live == nil || e.live.Terminating()) && e.desired.Get("spec", "ttlSecondsAfterFinished") != nil
	switch {
	case !hasExpired || earlier == nil || earlier.Hash != hash || earlier.Failed && p.RetryFailed:
	case earlier.Failed:
		return errors.New("it failed, and its time to live has removed it; change it, or set retry_failed: true to run it again")
	default:
		e.handling.Leave = true
	}
	return nil
}

// hashManifest leaves out what is ignored, since a change there is none.
func (p *plan) hashManifest(o object.Object) string { return p.record.hash(p.withoutIgnored(o)) }

func (p *plan) withoutIgnored(o object.Object) object.Object {
	if p.Ignore != nil {
		o = o.Copy()
		o.Overlay(nil, p.Ignore)
	}
	return o
}

// runOf returns what is known of a Job after a deploy. One that was not seen to
// end in a deploy that failed is not known to have run.
func runOf(change apply.Change, earlier *run, hasSucceeded bool) *run {
	hash := hashOf(change.Desired)
	if change.Ref.GroupKind() != registry.Job || hash == "" || hashOf(change.Result) != hash || change.Action != apply.Unchanged && !change.Done {
		return earlier
	}
	if lack, failure := ready.Judge(change.Result); hasSucceeded || lack == "" || failure != nil {
		return &run{Hash: hash, Failed: failure != nil}
	}
	return earlier
}

// hasFailedSince reports a Job that a deploy did not wait for, and whose failure its time to live would erase.
func hasFailedSince(earlier *run, live object.Object) bool {
	if earlier == nil || earlier.Failed || earlier.Hash != hashOf(live) || live.Get("spec", "ttlSecondsAfterFinished") == nil {
		return false
	}
	_, failure := ready.Judge(live)
	return failure != nil
}

// admit refuses an object of another app, or of another tool's ApplySet.
func (p *plan) admit(live object.Object, h *apply.Handling) error {
	h.Predecessor = ""
	switch other := owner.AppOf(live); {
	case p.siblings.hasGivenUp(live) && other != "" && owner.OfLabel(live) != p.manager():
		h.Force, h.Predecessor = true, owner.OfLabel(live)
	case setOf(live) == "" || p.owns(live):
	case p.TakeOver || p.siblings.hasGivenUp(live):
		h.Force = true
	case other != "":
		return belongsTo("the app " + other)
	case live.Controller() == nil:
		return belongsTo("another ApplySet, by its label " + owner.PartOf)
	}
	return nil
}

func belongsTo(whom string) error {
	return fmt.Errorf("it belongs to %s; set take_over: true to take it", whom)
}

// Guard returns an apply.Options.Admit that keeps plain manifests off the objects and records of apps.
func Guard(takeOver bool) func(live object.Object, h *apply.Handling) error {
	return func(live object.Object, h *apply.Handling) error {
		switch app := owner.AppOf(live); {
		case takeOver && app != "":
			h.Force, h.Unwanted = true, [][]string{{"metadata", "labels", owner.PartOf}}
		case takeOver:
		case app != "":
			return belongsTo("the app " + app)
		case isRecord(live):
			return belongsTo("the records of an app")
		}
		return nil
	}
}
