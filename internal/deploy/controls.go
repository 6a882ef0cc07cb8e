package deploy

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Controls are what a record says of writes to its objects, whatever the revision. Both stores keep this JSON.
type Controls struct {
	// Suspension is nil unless the app or release is suspended.
	Suspension *Suspension `json:"suspension,omitempty"`
	// Ignore and RemovesManualFields are those of the latest deploy, so that healing goes by them too.
	Ignore              []object.Path `json:"ignore,omitempty"`
	RemovesManualFields bool          `json:"removesManualFields,omitempty"`
}

// IsZero reports that there is nothing to store.
func (c Controls) IsZero() bool { return reflect.ValueOf(c).IsZero() }

// SuspendedLabel is on the Secret of a record that has a suspension, so that other writers can find it.
const SuspendedLabel = "salt-k8s-bridge/suspended"

// A Suspension keeps every writer but a rollback off an app or a release.
type Suspension struct {
	Actor
	Time   time.Time `json:"time"`
	Reason string    `json:"reason,omitempty"`
}

func (s Suspension) String() string {
	text := fmt.Sprintf("by %s since %s", s.Who(), s.Time.Format(time.RFC3339))
	if s.Reason != "" {
		text += ": " + s.Reason
	}
	return text
}

// Over returns the one that holds once s is set in the place of an earlier one. A reason is not lost to none.
func (s *Suspension) Over(earlier *Suspension) *Suspension {
	if s != nil && s.Reason == "" && earlier != nil {
		return earlier
	}
	return s
}

// NewSuspension returns one that starts now.
func (o Options) NewSuspension(reason string) *Suspension {
	return &Suspension{o.Actor, time.Now().UTC().Truncate(time.Second), o.Client.Secrets().Scrub(reason)}
}

// CheckNotSuspended returns the error for a write while there is a suspension, which may be nil.
func (l Lifecycle) CheckNotSuspended(s *Suspension) error {
	if s == nil {
		return nil
	}
	return fmt.Errorf("the %s %s is suspended %s\nTo end that, run: kubernetes.resume %s namespace=%s",
		l.Noun, l.ID, s, l.Name, l.Namespace)
}

// SetSuspension stores one or, with nil, ends it, and returns the one that there was. It waits for
// the lock, so no deploy is under way once it has returned.
func (l Lifecycle) SetSuspension(ctx context.Context, s *Suspension) (was *Suspension, err error) {
	load := func(ctx context.Context) (Record, error) {
		record, err := l.Store.Load(ctx, l.Options, Goal{AsStored: true})
		if err != nil {
			return nil, err
		}
		if was = record.Controls().Suspension; record.State().IsAbsent && was == nil {
			return nil, l.absent()
		}
		return record, nil
	}
	if _, err := load(ctx); err != nil || l.Client.IsDryRun() || s == nil && was == nil {
		return was, err
	}
	err = l.WithLock(ctx, func(ctx context.Context, _ bool) error {
		record, err := load(ctx)
		if err != nil {
			return err
		}
		controls := record.Controls()
		controls.Suspension = s.Over(was)
		return record.SaveControls(ctx, controls)
	})
	return was, err
}

// isSuspended reports a run that must not write. A rollback that somebody has asked for is for just such times.
func (r *run) isSuspended() bool {
	isAskedRollback := r.goal.Restores != 0 && !r.goal.IsAutomatic
	return r.record.Controls().Suspension != nil && !isAskedRollback && !r.OnlyLooks
}

// suspendedError also names what the run would have changed.
func (r *run) suspendedError(deletions []object.Ref) error {
	const few = 10
	var changed []object.Ref
	for _, change := range r.writes.Changes {
		if change.Action != engine.Unchanged {
			changed = append(changed, change.Ref)
		}
	}
	names := cmp.Or(engine.Enumerate(append(changed, deletions...), few), "its revision")
	return fmt.Errorf("%w\nNothing was written, although there are changes to %s",
		r.CheckNotSuspended(r.record.Controls().Suspension), names)
}

// wantedControls are those that the record is to have after the run.
func (r *run) wantedControls() Controls {
	controls := r.record.Controls()
	if r.goal == (Goal{}) && !r.isUnapproved {
		controls.Ignore, controls.RemovesManualFields = r.desired.Options.Ignore, r.RemoveManualFields
	}
	if r.Suspend != nil {
		controls.Suspension = r.Suspend.Over(controls.Suspension)
	}
	return controls
}

func (r *run) areControlsOutdated() bool {
	return !reflect.DeepEqual(r.wantedControls(), r.record.Controls())
}

func (r *run) saveControls(ctx context.Context) error {
	if !r.areControlsOutdated() {
		return nil
	}
	return r.record.SaveControls(ctx, r.wantedControls())
}
