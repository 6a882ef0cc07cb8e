package engine

import (
	"context"
	"errors"
	"math"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

// A Deletion says how objects are deleted.
type Deletion struct {
	kube.DeleteOptions
	// Limit, if set, refuses to delete more objects.
	Limit *int64
	// BeforeStage is as for Plan.Execute.
	BeforeStage func(context.Context, Changes) error
}

// Delete deletes objects, in the reverse order of Apply. It does not wait for finalizers.
// The changes say what was done even when there is an error.
func (e *Engine) Delete(ctx context.Context, objects []Object, opts Options, how Deletion) (Changes, error) {
	s := e.newSet(objects, opts)
	s.beforeStage, s.hasRead = how.BeforeStage, true
	err := s.run(ctx, "deleted", func(ctx context.Context) error {
		if err := s.planDeletions(ctx, how.DeleteOptions); err != nil || s.failed() {
			return err
		}
		if err := CheckDeletions(refsOf(s.filter((*item).isDeleted)), how.Limit); err != nil {
			return err
		}
		return s.deleteInStages(ctx, how.DeleteOptions)
	})
	return s.changesOf(s.items), err
}

// planDeletions starts over if a CRD that is being deleted takes its kind away between one request and the next.
func (s *set) planDeletions(ctx context.Context, opts kube.DeleteOptions) error {
	hasLostItsKind := func(it *item) bool { return apierrors.IsNotFound(it.Err) && it.mayBeCustom() }
	for backoff, timeout := newBackoff(), min(cacheTimeout, s.Client.RetryTimeout()); ; {
		err := s.dryRunDeletions(ctx, opts)
		if !slices.ContainsFunc(s.items, hasLostItsKind) || !backoff.Retry(ctx, timeout) {
			return err
		}
		s.Client.InvalidateDiscovery()
		s.items = s.newSet(s.objects(), s.Options).items
	}
}

func (s *set) dryRunDeletions(ctx context.Context, opts kube.DeleteOptions) error {
	for _, it := range s.items {
		it.Live = nil
	}
	if err := s.find(ctx); err != nil {
		return err
	}
	if err := s.orderDeletions(); err != nil {
		return err
	}
	defer s.deleteDeadWebhooksFirst()
	return s.each(ctx, s.filter((*item).hasNoError), func(ctx context.Context, it *item) error {
		if err := s.readSaved(ctx, it); err != nil {
			return err
		}
		switch err := s.admit(it); {
		case err != nil:
			return err
		case it.isInterrupted:
			return it.explainInterrupted(errors.New("a deletion now would leave its Pods running; apply it once more first"))
		case it.Live == nil:
			if earlier := s.predicted[it.Ref.Identity()]; earlier != nil && earlier.Action == Create {
				it.Action = Delete
			}
			return nil
		case it.Live.Terminating() && opts.GracePeriod == nil: // deleting again can only cut a grace period short
			it.Result = it.Live
			return nil
		default:
			return s.dryRunDeletion(ctx, it, opts)
		}
	})
}

// dryRunDeletion passes an object that the server cannot check because a webhook of the set is down.
func (s *set) dryRunDeletion(ctx context.Context, it *item, opts kube.DeleteOptions) error {
	if err := s.checkSuspension(ctx, it, Delete); err != nil {
		return err
	}
	err := it.delete(kube.WithoutWebhookRetries(ctx), s.Client.DryRun(), opts)
	if !kube.IsWebhookDown(err) {
		return s.unlessDenied(it, err)
	}
	for _, other := range s.filter(func(other *item) bool { return other.row.Admission }) {
		if HasDeadWebhook(other.Live, err) {
			it.deadWebhook = other
			return nil
		}
	}
	return it.delete(ctx, s.Client.DryRun(), opts)
}

func (s *set) deleteDeadWebhooksFirst() {
	for _, it := range s.items {
		if it.deadWebhook != nil {
			it.deadWebhook.stage, it.deadWebhook.after = stage{syncWave: math.MinInt}, nil
		}
	}
}

func (s *set) deleteInStages(ctx context.Context, opts kube.DeleteOptions) (err error) {
	due := s.filter((*item).isDeleted)
	if s.Client.IsDryRun() {
		s.Predictions.add(s.Client, due)
		return nil
	}
	defer s.Client.InvalidateDiscovery()
	for due != nil && err == nil && !s.failed() {
		err = s.runStage(ctx, earliest(due), s.untilDeleted, func(ctx context.Context, it *item) error {
			it.attempted = true
			return it.delete(ctx, s.Client, opts)
		})
		due = filter(due, func(it *item) bool { return !it.attempted })
	}
	return err
}

func (it *item) isDeleted() bool { return it.Action == Delete }

func (it *item) delete(ctx context.Context, c *kube.Client, opts kube.DeleteOptions) (err error) {
	it.Result, err = c.Delete(ctx, it.Resource, it.Live, opts)
	it.Action, it.Done = Delete, it.Result != nil && !c.IsDryRun()
	if err == nil && it.Result == nil {
		it.Action = Unchanged
	}
	return err
}
