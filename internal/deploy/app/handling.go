package app

import (
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/prune"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// manifestHash is the annotation by which a Job, or a version, says what it was made from.
const manifestHash = domain + "manifest-hash"

func hashOf(o object.Object) string { return o.Text("metadata", "annotations", manifestHash) }

// chooseHandling follows kapp's strategies. Adoption alone is never a reason to replace.
func (p *plan) chooseHandling(e *entry) error {
	strategy := kapp.UpdateStrategy.Of(e.desired)
	if other := owner.Holder(e.live, p.label()); p.restores != 0 && !p.TakeOver && other != "" && !p.owns(e.live) {
		p.Engine.Warn(fmt.Sprintf("%s is not rolled back, since it belongs to %s by now", e.ref(), other))
		e.isLost = true
	}
	e.handling = engine.Handling{
		Expect:  kapp.Exists.In(e.desired),
		Leave:   kapp.Noop.In(e.desired) && !kapp.Exists.In(e.desired) || strategy == kapp.Skip && e.live != nil || e.isLost,
		Replace: strategy == kapp.FallbackOnReplace || strategy == kapp.AlwaysReplace,
	}
	e.member.Keep = e.isLeftAlone() || e.handling.Leave && prune.KeepMark(e.desired) != ""
	if strategy == kapp.AlwaysReplace && p.owns(e.live) {
		e.handling.ReplaceOnChange = "its update-strategy is " + strategy
	}
	if e.ref().GroupKind() == registry.Job && e.handling.Writes() {
		return p.handleJob(e)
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

// admit refuses what is another's, but lets an object move within a group.
func (p *plan) admit(live object.Object, h *engine.Handling) error {
	h.Predecessor = ""
	switch other := owner.OfLabel(live); {
	case p.siblings.hasGivenUp(live) && other != "" && other != p.manager():
		h.Force, h.Predecessor = true, other
	case p.owns(live) && !p.TakeOver:
	case p.siblings.hasGivenUp(live) && !p.owns(live):
		h.Force = true
	default:
		return engine.Guard(p.label(), p.TakeOver)(live, h)
	}
	return nil
}
