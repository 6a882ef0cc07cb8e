package engine

import (
	"context"
	"errors"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// write executes an item's plan.
func (s *set) write(ctx context.Context, it *item) error {
	switch {
	case it.Expect:
		return s.expect(ctx, it)
	case it.Action == Replace:
		return s.replace(ctx, it)
	case it.Recreates:
		return s.expand(ctx, it)
	default:
		return s.sendWithRetries(ctx, it)
	}
}

// sendWithRetries plans again if another writer got in between.
func (s *set) sendWithRetries(ctx context.Context, it *item) error {
	for retry := kube.ConflictRetries(ctx); it.body != nil; {
		if err := s.migrateAndPlan(ctx, it); err != nil || it.body == nil {
			return err
		}
		err := s.send(ctx, it)
		if err == nil {
			return s.awaitEstablished(ctx, it)
		}
		if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) || !retry() {
			return err
		}
		if err := s.planAgain(ctx, it); err != nil {
			return err
		}
	}
	return nil
}

func (s *set) migrateAndPlan(ctx context.Context, it *item) error {
	if !it.isMigrating || it.Action == Delete { // as it has been, if it is being replaced
		return nil
	}
	if err := s.migrate(ctx, it); err != nil {
		return err
	}
	if err := s.planAgain(ctx, it); err != nil || !it.isMigrating {
		return err
	}
	return errors.New("its managedFields have not stayed as they were migrated; run this again")
}

// planAgain fails if an update has turned into more than that.
func (s *set) planAgain(ctx context.Context, it *item) error {
	if err := s.get(ctx, it); err != nil {
		return err
	}
	if err := s.plan(ctx, it); err != nil {
		return err
	}
	if it.Action == Replace || it.Recreates {
		return errors.New("another client has just created it with other content")
	}
	return nil
}

func (s *set) send(ctx context.Context, it *item) error {
	if it.skipsApply {
		return s.removeManualFields(ctx, it)
	}
	send := s.sendApply
	if it.duplicates != nil {
		send = s.sendDuplicates
	}
	result, err := send(ctx, it)
	if err != nil {
		return err
	}
	it.noteWritten(result)
	if it.duplicates != nil { // so that a later apply can drop the fields
		if err := s.migrate(ctx, it); err != nil {
			return err
		}
	}
	if it.writer() != s.Manager {
		if err := TransferFields(ctx, s.Client, it.Object, it.writer(), s.Manager); err != nil {
			return err
		}
	}
	if err := s.removeUnwanted(ctx, it); err != nil {
		return err
	}
	return s.removeManualFields(ctx, it)
}

func (it *item) noteWritten(result object.Object) {
	it.Result, it.Done, it.WrittenAt = result, true, time.Now()
}

func (s *set) sendApply(ctx context.Context, it *item) (_ object.Object, err error) {
	seen := it.Live
	if it.handover != nil {
		if seen, err = s.Client.Merge(ctx, it.Resource, it.Ref, it.handover, string(s.Manager)); err != nil {
			return nil, err
		}
		it.handover = nil
	}
	body := maps.Clone(it.body) // which belongs to the plan
	body["metadata"] = maps.Clone(body.Map("metadata"))
	s.setPreconditions(body, seen)
	it.attempted = true
	return s.Client.Apply(ctx, it.Resource, body, s.applyOptions(it))
}

// TransferFields gives all that one app's manager owns in a live object to another's.
func TransferFields(ctx context.Context, c *kube.Client, o Object, from, to owner.Manager) error {
	transfer := func(fields owner.ManagedFields) (object.Object, error) { return fields.TransferTo(to) }
	return editManagedFields(ctx, c, o, from, transfer)
}

// editManagedFields sends the merge patch, if any, that edit makes of a manager's view of an object.
func editManagedFields(
	ctx context.Context, c *kube.Client, o Object, m owner.Manager,
	edit func(owner.ManagedFields) (object.Object, error),
) error {
	return kube.RetryOnConflict(ctx, func() error {
		live, err := c.Get(ctx, o.Resource, o.Ref)
		if err != nil {
			return err
		}
		fields, err := m.Read(live)
		if err != nil {
			return err
		}
		patch, err := edit(fields)
		if err == nil && patch != nil {
			_, err = c.Merge(ctx, o.Resource, o.Ref, patch, owner.Update)
		}
		return err
	})
}
