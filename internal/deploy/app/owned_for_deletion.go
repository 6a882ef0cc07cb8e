package app

import (
	"context"
	"maps"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/prune"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// offspring returns the objects that controllers have made, and that ask to be deleted
// with the app: those that carry its label, and the claims of its StatefulSets.
func (a App) offspring(ctx context.Context, members []Member) (found []object.Object, err error) {
	kinds, err := a.Client.Deletable(ctx)
	if err != nil {
		return nil, err
	}
	namespaces := map[string]bool{}
	for _, m := range members {
		namespaces[m.Namespace] = true
	}
	delete(namespaces, "")
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		labelled, err := a.Client.ListKinds(ctx, kinds, kube.ListOptions{Namespace: namespace, LabelSelector: owner.PartOf + "=" + a.label()})
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		found = append(found, labelled...)
	}
	claims, err := a.claimsOf(ctx, members)
	return slices.DeleteFunc(append(found, claims...), func(o object.Object) bool { return !kapp.OwnedForDeletion.In(o) }), err
}

func (a App) claimsOf(ctx context.Context, members []Member) (claims []object.Object, err error) {
	sets, err := a.find(ctx, slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.ref().GroupKind() != registry.StatefulSet }))
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		for _, template := range set.Live.Items("spec", "volumeClaimTemplates") {
			if !kapp.OwnedForDeletion.In(template) || !a.owns(set.Live) || prune.KeepMark(set.Live) != "" {
				continue
			}
			all, err := a.Client.ListKinds(ctx, []kube.Resource{kube.ResourceOf(registry.For(registry.Claim))}, kube.ListOptions{Namespace: set.Ref.Namespace})
			if err != nil {
				return nil, err
			}
			name := regexp.MustCompile("^" + regexp.QuoteMeta(template.Ref().Name+"-"+set.Ref.Name) + `-\d+$`)
			claims = append(claims, slices.DeleteFunc(all, func(o object.Object) bool { return !name.MatchString(o.Ref().Name) || setOf(o) != "" })...)
		}
	}
	return claims, nil
}
