package engine

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// rehearse finds what is wrong with the objects of a Namespace that a preview
// has only predicted, by a dry run of their creation in the one that always
// exists. Only the server's own validation counts, since all else may differ there.
func (s *set) rehearse(ctx context.Context) error {
	isOtherKind := func(cure *item) bool { return cure.Ref.GroupKind() != registry.Namespace }
	homeless := s.filter(func(it *item) bool {
		return it.awaits != nil && it.live == nil && it.resource.Namespaced && !slices.ContainsFunc(it.awaits, isOtherKind)
	})
	return s.each(kube.WithoutWebhookRetries(ctx), homeless, func(ctx context.Context, it *item) error {
		body := s.bodyOfNew(it)
		body.Set(metav1.NamespaceDefault, "metadata", "namespace")
		_, err := s.client.DryRun().Create(ctx, it.resource, body, string(s.Manager))
		if kube.IsOutage(err) || (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)) && !isByAdmission(err) {
			it.awaits = nil
			return err
		}
		return it.err
	})
}
