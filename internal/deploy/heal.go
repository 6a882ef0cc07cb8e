package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// HealOptions narrow what is healed.
type HealOptions struct {
	Scope Scope
	// WhyNot, if set, may give a reason to leave an object that has drifted.
	WhyNot func(d engine.Drift, isOwned bool) string
}

// A Healing says what Heal did, or would do.
type Healing struct {
	Revision int
	Applied  engine.Changes
	// Left says of each object that has drifted why it is left so. Refused has those that could not be healed.
	Left, Refused []string
}

// Heal puts the objects back as the latest revision has them. It runs no hook, deletes nothing and adds no revision.
func (l Lifecycle) Heal(ctx context.Context, opts HealOptions) (Healing, error) {
	h := &healer{HealOptions: opts, written: map[object.Ref]bool{}}
	due, err := h.plan(ctx, l)
	switch {
	case err != nil || due == nil:
		return h.Healing, err
	case l.Client.IsDryRun():
		h.Applied, err = l.Apply(ctx, due, h.storedOptions())
		return h.Healing, err
	}
	if err := l.WithLock(ctx, func(ctx context.Context, _ bool) error { return h.write(ctx, l) }); err != nil {
		return h.Healing, err
	}
	return h.Healing, l.AwaitReady(ctx, h.Applied)
}

const manualFieldsStay = "only remove_manual_fields: true removes the fields that were added by hand"

type healer struct {
	*run
	HealOptions
	Healing
	written map[object.Ref]bool
}

// plan returns the objects that are to be written.
func (h *healer) plan(ctx context.Context, l Lifecycle) (due []engine.Object, err error) {
	if h.run, err = l.loadStored(ctx, 0); err != nil {
		return nil, err
	}
	if err := l.CheckHealable(h.history.Latest(), h.record.State()); err != nil {
		return nil, err
	}
	all, err := h.findDrift(ctx, h.Scope)
	h.Revision, h.Left, h.Refused = h.history.Latest().Number, nil, nil
	removesManual := err == nil && h.storedOptions().RemoveManualFields
	for _, d := range all {
		switch why := h.whyLeft(d, removesManual); {
		case h.written[d.Ref] || !d.Exists() && d.Err == nil:
		case why != "":
			h.Left = append(h.Left, fmt.Sprintf("%s is left as it is: %s", d.Ref, why))
		case d.Err != nil:
			h.Refused = append(h.Refused, fmt.Sprintf("%s cannot be healed: %s", d.Ref, d.Cause()))
		default:
			due = append(due, d.Object)
			if d.ManualFields != nil && !removesManual {
				h.Left = append(h.Left, fmt.Sprintf("%s is healed in part: %s", d.Ref, manualFieldsStay))
			}
		}
	}
	if err == nil && due != nil {
		err = l.CheckNotSuspended(h.record.Controls().Suspension)
	}
	return due, err
}

// CheckHealable refuses what has no one revision that it ought to be at.
func (l Lifecycle) CheckHealable(latest Revision, state State) error {
	switch {
	case state.IsRemoving:
		return fmt.Errorf("%s %s is being deleted, and so is not healed", l.Noun, l.ID)
	case latest.Outcome != Succeeded:
		return fmt.Errorf("%s %s is not healed, since its latest revision, %d, has not succeeded; "+
			"deploy it again, or roll it back", l.Noun, l.ID, latest.Number)
	default:
		return nil
	}
}

func (h *healer) whyLeft(d engine.Drift, removesManual bool) string {
	switch kind := d.Ref.GroupKind(); {
	case !d.Exists():
		return ""
	case d.Live == nil && runsOnce(d.Desired):
		return "a new " + kind.Kind + " would run again"
	case owner.Holder(d.Live, h.Tracker) != "":
		return "it belongs to " + owner.Holder(d.Live, h.Tracker) + " by now"
	case d.Live == nil && kind == registry.Claim:
		return "a new claim would be empty"
	case d.Action == engine.Unchanged && !removesManual:
		return manualFieldsStay
	case h.WhyNot != nil:
		return h.WhyNot(d, h.Owns(d.Live))
	default:
		return ""
	}
}

// write goes on while the server refuses objects, since one may need another that has just come back. The lock is held.
func (h *healer) write(ctx context.Context, l Lifecycle) error {
	for {
		due, err := h.plan(ctx, l)
		if err != nil || due == nil {
			return err
		}
		plan, err := h.Plan(ctx, due, h.storedOptions())
		if err != nil {
			return err
		}
		applied, err := plan.Execute(ctx, func(ctx context.Context, _ engine.Changes) error { return h.checkLock(ctx) })
		h.Applied = append(h.Applied, applied...)
		for _, o := range due {
			h.written[o.Ref] = true
		}
		if err = errors.Join(err, h.noteRecreated(ctx, applied)); err != nil || h.Refused == nil {
			return err
		}
	}
}

// noteRecreated stores the new UIDs, or the next deploy would take them for a reason to add a revision.
func (h *healer) noteRecreated(ctx context.Context, applied engine.Changes) error {
	written := slices.DeleteFunc(slices.Clone(applied), func(c engine.Change) bool { return !c.Done })
	var isChanged bool
	h.updateMembers(written, func(m *Member, c engine.Change) {
		isChanged = isChanged || m.UID != "" && m.UID != c.Result.UID()
		m.UID = c.Result.UID()
	})
	if !isChanged {
		return nil
	}
	return h.record.Save(ctx)
}
