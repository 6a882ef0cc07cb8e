package app

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// whyNeeded says what the deletion of a Namespace or a CRD would take along that must stay, or is empty.
func (a App) whyNeeded(ctx context.Context, container object.Object, stay staying, others *siblings) (string, error) {
	name, isNamespace := container.Ref().Name, container.Ref().GroupKind() == registry.Namespace
	if isNamespace && name == stay.home {
		return "the app's record is in it", nil
	}
	kind := registry.DefinedBy(container)
	needed := slices.AppendSeq(others.wanted(), maps.Keys(stay.refs))
	slices.SortFunc(needed, func(a, b object.Ref) int { return strings.Compare(a.Key(), b.Key()) })
	for _, identity := range needed {
		if isNamespace && identity.Namespace == name || !isNamespace && identity.APIVersion == kind.Group && identity.Kind == kind.Kind {
			return fmt.Sprintf("%s would go with it", identity), nil
		}
	}
	contents, err := a.contentsOf(ctx, container)
	if apierrors.IsForbidden(err) {
		return "what would go with it cannot be listed: " + err.Error(), nil
	}
	for _, o := range contents {
		isOthers := setOf(o) != "" && !a.owns(o) || isReserved(o.Ref()) && o.Get("metadata", "labels", applySet+"id") != nil && o.Ref() != a.recordRef()
		if o.Controller() == nil && !a.Engine.Foresight.Deletes(a.Client, o.Ref()) && (isOthers || keepAnnotation(o) != "") {
			return fmt.Sprintf("%s would go with it", o.Ref()), nil
		}
	}
	return "", err
}

func (a App) contentsOf(ctx context.Context, container object.Object) ([]object.Object, error) {
	if container.Ref().GroupKind() == registry.Namespace {
		kinds, err := a.Client.Deletable(ctx)
		if err != nil {
			return nil, err
		}
		return a.listAll(ctx, kinds, cluster.ListOptions{Namespace: container.Ref().Name})
	}
	defined := registry.DefinedBy(container)
	kinds, err := a.Client.Lookup(ctx, defined.Kind, defined.Group)
	if err != nil {
		return nil, err
	}
	return a.listAll(ctx, kinds, cluster.ListOptions{})
}

// listAll returns the metadata of all that it could list, and the first error.
func (a App) listAll(ctx context.Context, kinds []cluster.Resource, opts cluster.ListOptions) ([]object.Object, error) {
	opts.MetadataOnly = true
	ctx = cluster.WithWarnings(ctx, func(string) {}) // of deprecated kinds that the user never named
	lists := make([][]object.Object, len(kinds))
	var group errgroup.Group
	group.SetLimit(8)
	for i, kind := range kinds {
		group.Go(func() (err error) {
			if lists[i], err = a.Client.List(ctx, kind, opts); a.Client.IsKindGone(ctx, kind, err) {
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(lists...), err
}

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
		labelled, err := a.listAll(ctx, kinds, cluster.ListOptions{Namespace: namespace, LabelSelector: owner.PartOf + "=" + a.label()})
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
			if !kapp.OwnedForDeletion.In(template) || !a.owns(set.Live) || keepAnnotation(set.Live) != "" {
				continue
			}
			all, err := a.listAll(ctx, []cluster.Resource{cluster.ResourceOf(registry.For(registry.Claim))}, cluster.ListOptions{Namespace: set.Ref.Namespace})
			if err != nil {
				return nil, err
			}
			name := regexp.MustCompile("^" + regexp.QuoteMeta(template.Ref().Name+"-"+set.Ref.Name) + `-\d+$`)
			claims = append(claims, slices.DeleteFunc(all, func(o object.Object) bool { return !name.MatchString(o.Ref().Name) || setOf(o) != "" })...)
		}
	}
	return claims, nil
}
