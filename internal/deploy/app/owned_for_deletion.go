package app

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// addOwnedForDeletion makes members of the objects that controllers have made, and that ask to be deleted with
// the app: those with its label, and the claims of its StatefulSets. Nothing would lead to them afterwards.
func (u *update) addOwnedForDeletion(ctx context.Context) error {
	found, err := u.labelledObjects(ctx, u.record.Members)
	if err != nil {
		return err
	}
	claims, err := u.claimsOf(ctx, u.record.Members)
	for _, o := range append(found, claims...) {
		if _, isKnown := u.known[o.Ref().Identity()]; !isKnown && annotation.KappOwnedForDeletion.In(o) {
			m := deploy.Member{Address: deploy.Address(o.Ref()), UID: o.UID(), Made: true}
			u.record.Members, u.known[o.Ref().Identity()] = append(u.record.Members, m), m
		}
	}
	return err
}

func (a App) labelledObjects(ctx context.Context, members deploy.Inventory) (found []object.Object, err error) {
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
		opts := kube.ListOptions{Namespace: namespace, LabelSelector: owner.PartOf + "=" + a.label()}
		labelled, err := a.Client.ListKinds(ctx, kinds, opts)
		if err != nil && !kube.IsUnlistable(err) {
			return nil, err
		}
		found = append(found, labelled...)
	}
	return found, nil
}

func (a App) claimsOf(ctx context.Context, members deploy.Inventory) (claims []object.Object, err error) {
	isOtherKind := func(m deploy.Member) bool { return m.Ref().GroupKind() != registry.StatefulSet }
	sets, err := a.FindMembers(ctx, slices.DeleteFunc(slices.Clone(members), isOtherKind))
	if err != nil {
		return nil, err
	}
	kinds := []kube.Resource{kube.ResourceOf(registry.For(registry.Claim))}
	for _, set := range sets {
		for _, template := range set.Live.Items("spec", "volumeClaimTemplates") {
			if !annotation.KappOwnedForDeletion.In(template) || !a.owns(set.Live) || annotation.KeepMark(set.Live) != "" {
				continue
			}
			all, err := a.Client.ListKinds(ctx, kinds, kube.ListOptions{Namespace: set.Ref.Namespace})
			if err != nil {
				return nil, err
			}
			name := regexp.MustCompile("^" + regexp.QuoteMeta(template.Ref().Name+"-"+set.Ref.Name) + `-\d+$`)
			isOthers := func(o object.Object) bool { return !name.MatchString(o.Ref().Name) || labelOf(o) != "" }
			claims = append(claims, slices.DeleteFunc(all, isOthers)...)
		}
	}
	return claims, nil
}
