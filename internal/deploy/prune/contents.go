package prune

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// whyNeeded says what the deletion of a Namespace or a CRD would take along that must stay, or is empty.
func (r Rules) whyNeeded(ctx context.Context, container object.Object) (string, error) {
	name, isNamespace := container.Ref().Name, container.Ref().GroupKind() == registry.Namespace
	switch {
	case !isNamespace && container.Ref().GroupKind() != registry.CRD:
		return "", nil
	case isNamespace && name == r.Home:
		return "the app's record is in it", nil
	}
	kind := registry.DefinedBy(container)
	for _, identity := range slices.SortedFunc(maps.Keys(r.Staying), func(a, b object.Ref) int { return strings.Compare(a.Key(), b.Key()) }) {
		if isNamespace && identity.Namespace == name || !isNamespace && identity.APIVersion == kind.Group && identity.Kind == kind.Kind {
			return fmt.Sprintf("%s would go with it", identity), nil
		}
	}
	contents, err := r.contentsOf(ctx, container)
	if apierrors.IsForbidden(err) {
		return "what would go with it cannot be listed: " + err.Error(), nil
	}
	for _, o := range contents {
		if o.Controller() == nil && !r.Foresight.Deletes(r.Client, o.Ref()) && (r.isOthers(o) || KeepMark(o) != "") {
			return fmt.Sprintf("%s would go with it", o.Ref()), nil
		}
	}
	return "", err
}

// isOthers reports an object of another app, release or tool, or the record of another app.
func (r Rules) isOthers(o object.Object) bool {
	parentOf := o.Text("metadata", "labels", "applyset.kubernetes.io/id")
	return len(owner.OtherTrackers(o, r.Self)) > 0 || parentOf != "" && parentOf != r.Self
}

func (r Rules) contentsOf(ctx context.Context, container object.Object) ([]object.Object, error) {
	if container.Ref().GroupKind() == registry.Namespace {
		kinds, err := r.Client.Deletable(ctx)
		if err != nil {
			return nil, err
		}
		return r.Client.ListKinds(ctx, kinds, kube.ListOptions{Namespace: container.Ref().Name})
	}
	defined := registry.DefinedBy(container)
	kinds, err := r.Client.Lookup(ctx, defined.Kind, defined.Group)
	if err != nil {
		return nil, err
	}
	return r.Client.ListKinds(ctx, kinds, kube.ListOptions{})
}
