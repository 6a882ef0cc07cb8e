package apply

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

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

// sendPatiently waits for a webhook that is down, and plans again if another writer got in between.
func (s *set) sendPatiently(ctx context.Context, it *item) error {
	for pace, attempt := newPace(), 1; it.body != nil; attempt++ {
		err := s.send(ctx, it)
		switch {
		case err == nil && it.row.GroupKind() == registry.CRD:
			return s.establish(ctx, it)
		case isWebhookDown(err) && pace.allows(ctx, webhookPatience):
			err = pace.wait(ctx)
		case apierrors.IsConflict(err) && attempt < rereads:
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
	if it.handover != nil {
		if _, err := s.client.Merge(ctx, it.resource, it.Ref, it.handover, string(s.Manager)); err != nil {
			return err
		}
		it.handover = nil
	}
	it.attempted = true
	result, err := s.client.Apply(ctx, it.resource, it.body, s.applyOptions(it))
	if err != nil {
		return err
	}
	it.Result, it.Done = result, true
	return s.sweep(ctx, it)
}
