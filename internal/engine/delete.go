package engine

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// Absent deletes the documents' objects, in the reverse order of Present. It
// does not wait for finalizers. The report says what was done even when there
// is an error.
func Absent(ctx context.Context, c *kube.Client, documents []manifest.Document, opts Options) (Report, error) {
	for pace := newPace(); ; {
		s := newSet(c, documents, opts)
		err := s.planDeletion(ctx)
		// A CRD that is on its way out takes its kind away between one request and the next.
		vanished := slices.ContainsFunc(s.items, func(it *item) bool {
			return apierrors.IsNotFound(it.err) && it.mayBeCustom()
		})
		if vanished && pace.Allows(ctx, min(cachePatience, c.RetryTimeout())) && pace.Wait(ctx) == nil {
			c.InvalidateDiscovery()
			continue
		}
		if doomed := s.filter(func(it *item) bool { return it.Action == Delete }); err == nil && !s.failed() {
			if c.IsDryRun() {
				s.Predictions.add(c, doomed)
			} else {
				err = s.deleteInStages(ctx, doomed)
			}
		}
		return s.report("deleted", err)
	}
}

// Find reads the documents' objects, into each Change's Live, and changes nothing.
func Find(ctx context.Context, c *kube.Client, documents []manifest.Document, opts Options) (Report, error) {
	s := newSet(c, documents, opts)
	return s.report("read", s.find(ctx))
}

// find takes an object of a kind that is not served for absent.
func (s *set) find(ctx context.Context) error {
	if err := s.resolve(ctx, s.sound()); err != nil {
		return err
	}
	for _, it := range s.filter((*item).isAddressed) {
		// The object may well exist although the manifest's version of its kind does not.
		if notServed := kube.AsNotServed(it.err); notServed != nil && notServed.Other != nil {
			it.resource, it.err = *notServed.Other, nil
		}
		switch notServed := kube.AsNotServed(it.err); {
		case notServed != nil && notServed.Meant == "":
			it.err = nil
		case it.err == nil:
			it.refuse(it.place(s.Namespace))
		}
	}
	s.dropRepeats(false)
	served := filter(s.sound(), func(it *item) bool { return it.resource.Plural != "" })
	return s.read(ctx, served)
}

func (s *set) planDeletion(ctx context.Context) error {
	if err := s.find(ctx); err != nil {
		return err
	}
	if err := s.orderDeletions(); err != nil {
		return err
	}
	for _, it := range s.sound() {
		if earlier := s.foreseen[it.Ref.Identity()]; it.live == nil && earlier != nil && earlier.Action == Create {
			it.Action = Delete
		}
	}
	existing := filter(s.sound(), func(it *item) bool { return it.live != nil })
	return s.each(ctx, existing, func(ctx context.Context, it *item) error {
		if err := s.admit(it); err != nil {
			return err
		}
		// Deleting again helps only to cut a grace period short.
		if it.live.Terminating() && s.Delete.GracePeriod == nil {
			it.Result = it.live
			return nil
		}
		return s.delete(ctx, s.client.DryRun(), it)
	})
}

func (s *set) deleteInStages(ctx context.Context, doomed []*item) error {
	defer s.client.InvalidateDiscovery()
	for doomed != nil && !s.failed() {
		err := s.takeTurn(ctx, earliest(doomed), Waiter.UntilGone, func(ctx context.Context, it *item) error {
			it.attempted = true
			return s.delete(ctx, s.client, it)
		})
		if err != nil {
			return err
		}
		doomed = filter(doomed, func(it *item) bool { return !it.attempted })
	}
	return nil
}

func (s *set) delete(ctx context.Context, c *kube.Client, it *item) (err error) {
	it.Result, err = c.Delete(ctx, it.resource, it.live, s.Delete)
	if it.Action = Delete; err == nil && it.Result == nil {
		it.Action = Unchanged
	}
	it.Done = it.Result != nil && !c.IsDryRun()
	return err
}
