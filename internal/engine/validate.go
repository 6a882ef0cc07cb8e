package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// cacheTimeout is how long the server and its controllers are given to
// notice a change, as when a new Namespace gets its default ServiceAccount.
const cacheTimeout = 10 * time.Second

func newBackoff() *kube.Backoff { return kube.NewBackoff(10 * time.Millisecond) }

// validate plans the items. Each ends up planned, failed, or deferred until
// the pending changes that could end its rejection are written.
func (s *set) validate(ctx context.Context, items []*item) error {
	for _, it := range items {
		it.pastDependencies, it.dependencies = it.dependencies, nil
	}
	backoff, webhookTimeout := newBackoff(), s.Client.RetryTimeout()
	isFinal := func(it *item) bool { return it.hasFailed() && !backoff.Allows(ctx, s.retryTimeout(it, webhookTimeout)) }
	for {
		if err := s.check(kube.WithoutWebhookRetries(ctx), items); err != nil {
			return err
		}
		s.deferRejected(kube.WithoutWebhookRetries(ctx), items)
		items = filter(items, (*item).hasFailed)
		// Not before now, since a CRD that is pending or has just been written may have a field that seems unknown.
		for _, it := range filter(items, isFinal) {
			if it.IsFromChart && !it.isLenient && isSchemaError(it.Err) {
				it.isLenient, it.Err = true, nil
			}
		}
		if items == nil || slices.ContainsFunc(s.items, isFinal) {
			return nil
		}
		if err := backoff.Wait(ctx); err != nil {
			return err
		}
	}
}

func (s *set) check(ctx context.Context, items []*item) error {
	// A kind that was not served is looked up again only once its CRD is written.
	due := filter(items, func(it *item) bool { return it.pastDependencies != nil || kube.AsNotServed(it.Err) == nil })
	if err := s.resolve(ctx, due); err != nil {
		return err
	}
	if err := s.read(ctx, filter(items, (*item).hasNoError)); err != nil {
		return err
	}
	if err := s.awaitNamespaces(ctx, items); err != nil {
		return err
	}
	return s.each(ctx, filter(items, (*item).hasNoError), s.planIfAllowed)
}

// awaitNamespaces waits, if the call does, for the Namespaces among items that are being deleted.
// What is still in them is going too, so all is then read anew. A preview only takes it for gone.
func (s *set) awaitNamespaces(ctx context.Context, items []*item) error {
	going := filter(items, func(it *item) bool {
		return it.Ref.GroupKind() == registry.Namespace && it.Live.Terminating() && it.Writes() && s.Part == nil
	})
	if going == nil || !s.Wait.Enabled {
		return nil
	}
	if s.Client.IsDryRun() {
		for _, namespace := range going {
			for _, it := range s.filter(func(it *item) bool { return it == namespace || it.Ref.Namespace == namespace.Ref.Name }) {
				it.terminating = namespace
			}
		}
		return nil
	}
	if err := s.waitBetweenStages(ctx, AsTheyAre(objectsOf(going)), s.untilDeleted); err != nil {
		s.hasWaitFailed = true
		return err
	}
	return s.read(ctx, filter(items, (*item).hasNoError))
}

// retryTimeout returns how long an item's rejection is worth retrying.
func (s *set) retryTimeout(it *item, webhookTimeout time.Duration) time.Duration {
	haveRulesChanged := slices.ContainsFunc(it.pastDependencies, func(written *item) bool {
		return written.row.Admission || written.Action == Update && written.Ref.GroupKind() == registry.CRD
	})
	switch wasDeferred := it.WasDeferred || it.pastDependencies != nil; {
	case kube.IsWebhookDown(it.Err):
		return webhookTimeout
	case errors.Is(it.Err, errTerminating) && s.waitsForDeletion():
		return replaceTimeout
	case haveRulesChanged, it.WasDeferred && it.mayBeCustom(),
		wasDeferred && (DependsOnPendingChange(it.Err) || isExpansionError(it.Err) || isAllocated(it.Err)):
		return cacheTimeout
	default:
		return 0
	}
}

// validateInDefaultNamespace finds what is wrong with the objects of a Namespace that a preview has only
// predicted, by a dry run of their creation in the one that always exists. Only the server's own validation
// counts, since all else may differ there.
func (s *set) validateInDefaultNamespace(ctx context.Context) error {
	isOtherKind := func(dependency *item) bool { return dependency.Ref.GroupKind() != registry.Namespace }
	items := s.filter(func(it *item) bool {
		return it.isDeferred() && it.Live == nil && it.Resource.Namespaced &&
			!slices.ContainsFunc(it.dependencies, isOtherKind)
	})
	return s.each(kube.WithoutWebhookRetries(ctx), items, func(ctx context.Context, it *item) error {
		unowned, _ := s.Manager.Read(nil) // which has no managedFields to be malformed
		body, _ := s.bodyOf(it, unowned)
		body.Set(metav1.NamespaceDefault, "metadata", "namespace")
		_, err := s.Client.DryRun().Create(kube.WithUnknownFields(ctx, it.IsFromChart), it.Resource, body, string(s.Manager))
		if kube.IsOutage(err) || (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)) && !isByAdmission(err) {
			it.dependencies = nil
			return err
		}
		return it.Err
	})
}
