package engine

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// write carries out an item's plan.
func (s *set) write(ctx context.Context, it *item) error {
	switch {
	case it.handling.Expect:
		return s.expect(ctx, it)
	case it.Action == Replace:
		return s.replace(ctx, it)
	default:
		return s.sendPatiently(ctx, it)
	}
}

// sendPatiently plans again if another writer got in between.
func (s *set) sendPatiently(ctx context.Context, it *item) error {
	for again := kube.ConflictRetries(ctx); it.body != nil; {
		err := s.send(ctx, it)
		switch {
		case err == nil && it.row.GroupKind() == registry.CRD:
			return s.establish(ctx, it)
		case apierrors.IsConflict(err) && again():
			if err = s.get(ctx, it); err == nil {
				err = s.plan(ctx, it)
			}
			if err == nil && it.Action == Replace {
				err = errors.New("another writer has just made it differently")
			}
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *set) send(ctx context.Context, it *item) error {
	seen := it.live
	if it.handover != nil {
		var err error
		if seen, err = s.client.Merge(ctx, it.resource, it.Ref, it.handover, string(s.Manager)); err != nil {
			return err
		}
		it.handover = nil
	}
	// Without these an apply would make an object, or a container, that has just gone.
	if s.Part != nil {
		it.body.Set(seen.UID(), "metadata", "uid")
		it.body.Set(seen.Version(), "metadata", "resourceVersion")
	}
	s.claim(it.body, seen)
	it.attempted = true
	result, err := s.client.Apply(ctx, it.resource, it.body, s.applyOptions(it))
	if err != nil {
		return err
	}
	it.Result, it.Done = result, true
	if it.writer() != s.Manager {
		if err := TransferFields(ctx, s.client, it.resource, it.Ref, it.writer(), s.Manager); err != nil {
			return err
		}
	}
	return s.sweep(ctx, it)
}

// TransferFields gives all that one app's manager owns in an object to another's.
func TransferFields(ctx context.Context, c *kube.Client, r kube.Resource, ref object.Ref, from, heir owner.Manager) error {
	return EditOwners(ctx, c, r, ref, from, func(owners owner.ManagedFields) (object.Object, error) { return owners.TransferTo(heir) })
}

// EditOwners sends the merge patch, if any, that edit makes of a manager's view of an object.
func EditOwners(ctx context.Context, c *kube.Client, r kube.Resource, ref object.Ref, m owner.Manager, edit func(owner.ManagedFields) (object.Object, error)) error {
	return kube.RetryOnConflict(ctx, func() error {
		live, err := c.Get(ctx, r, ref)
		if err != nil {
			return err
		}
		owners, err := m.Read(live)
		if err != nil {
			return err
		}
		patch, err := edit(owners)
		if err == nil && patch != nil {
			_, err = c.Merge(ctx, r, ref, patch, owner.Update)
		}
		return err
	})
}
