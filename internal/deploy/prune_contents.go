package deploy

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// whyContentsNeeded names what must stay, and would go with a Namespace or a CRD. It is empty if there is nothing.
func (d *decision) whyContentsNeeded(ctx context.Context, container object.Object) (string, error) {
	name, isNamespace := container.Ref().Name, container.Ref().GroupKind() == registry.Namespace
	switch {
	case !isNamespace && container.Ref().GroupKind() != registry.CRD:
		return "", nil
	case isNamespace && name == d.Namespace && (!d.goal.Remove || d.goal.IsPartial):
		return "the app's record is in it", nil
	}
	kind := registry.DefinedBy(container)
	for _, identity := range slices.SortedFunc(maps.Keys(d.staying), compareRefs) {
		isOfKind := identity.APIVersion == kind.Group && identity.Kind == kind.Kind
		if isNamespace && identity.Namespace == name || !isNamespace && isOfKind {
			return fmt.Sprintf("%s would go with it", identity), nil
		}
	}
	contents, err := d.contentsOf(ctx, container)
	if apierrors.IsForbidden(err) {
		return "what would go with it cannot be listed: " + err.Error(), nil
	}
	for _, o := range contents {
		if o.Controller() == nil && d.Predicted(o.Ref()) != engine.Delete && (d.isOthers(o) || KeepMark(o) != "") {
			return fmt.Sprintf("%s would go with it", o.Ref()), nil
		}
	}
	return "", err
}

// isOthers reports an object of another app, release or tool, or the record of another app.
func (d *decision) isOthers(o object.Object) bool {
	parentOf := o.Text("metadata", "labels", "applyset.kubernetes.io/id")
	return len(owner.OtherTrackers(o, d.Tracker)) > 0 || parentOf != "" && parentOf != d.Tracker
}

func (d *decision) contentsOf(ctx context.Context, container object.Object) ([]object.Object, error) {
	if container.Ref().GroupKind() == registry.Namespace {
		kinds, err := d.Client.Deletable(ctx)
		if err != nil {
			return nil, err
		}
		return d.Client.ListKinds(ctx, kinds, kube.ListOptions{Namespace: container.Ref().Name})
	}
	defined := registry.DefinedBy(container)
	kinds, err := d.Client.Lookup(ctx, defined.Kind, defined.Group)
	if err != nil {
		return nil, err
	}
	return d.Client.ListKinds(ctx, kinds, kube.ListOptions{})
}
