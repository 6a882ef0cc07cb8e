package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A CRDPolicy says what to do with a chart's crds/.
type CRDPolicy string

// The policies besides the default, which only creates what is missing.
const (
	UpdateCRDs CRDPolicy = "update"
	SkipCRDs   CRDPolicy = "skip"
)

// prerequisites returns what is to be written before a revision: of the chart's crds/, and the Namespace.
// As with Helm, they are no part of the release, and are never deleted or rolled back.
func (u *update) prerequisites(ctx context.Context, objects []engine.Object) ([]engine.Object, error) {
	if u.goal != (deploy.Goal{}) {
		return nil, nil
	}
	inTemplates := map[object.Ref]bool{}
	for _, o := range objects {
		inTemplates[u.keyOf(o.Desired)] = true
	}
	due, err := u.dueCRDs(ctx, inTemplates)
	if err != nil || inTemplates[u.NamespaceRef().Identity()] {
		return due, err
	}
	namespace, err := u.missingNamespace(ctx)
	return append(due, namespace...), err
}

// dueCRDs returns those that are missing or are to be updated, and remarks on the others that differ.
func (u *update) dueCRDs(ctx context.Context, inTemplates map[object.Ref]bool) (due []engine.Object, err error) {
	all, err := objectsOf(u.renderer.crds, nil)
	if err == nil {
		all, err = u.Find(ctx, all, u.Namespace)
	}
	if err != nil {
		return nil, err
	}
	var refusals []error
	u.desired.Remarks = nil
	for _, o := range all {
		switch {
		case inTemplates[u.keyOf(o.Desired)]:
		case o.Live == nil:
			due = append(due, o)
		case o.Ref.GroupKind() != registry.CRD || registry.DefineAlike(o.Live, o.Desired):
		case u.renderer.CRDs == UpdateCRDs:
			due, refusals = append(due, o), append(refusals, checkNothingRemoved(o))
		default:
			u.desired.Remarks = append(u.desired.Remarks,
				fmt.Sprintf("%s differs from the chart's, and stays as it is; crds: update would change it", o.Ref))
		}
	}
	return due, errors.Join(refusals...)
}

// fewFields is how many of those that would be removed an error names.
const fewFields = 5

func checkNothingRemoved(crd engine.Object) error {
	removed := registry.RemovedBy(crd.Desired, crd.Live)
	if removed == nil {
		return nil
	}
	if len(removed) > fewFields {
		removed = append(removed[:fewFields], fmt.Sprintf("and %d more", len(removed)-fewFields))
	}
	return fmt.Errorf("%s (%s): the update would remove %s, and so the objects' data; "+
		"apply it yourself if that is meant, or set crds: create", crd.Ref, crd.Origin, strings.Join(removed, ", "))
}

func (u *update) isPrerequisite(live object.Object) bool {
	isThis := func(o *deploy.Object) bool { return o.IsPrerequisite && o.Ref == live.Ref() }
	return slices.ContainsFunc(u.desired.Objects, isThis)
}

// missingNamespace returns the release's if it is to be created, which one that is being deleted is too.
func (u *update) missingNamespace(ctx context.Context) ([]engine.Object, error) {
	ref, creates := u.NamespaceRef(), u.renderer.CreateNamespace
	if u.history != nil && !creates || u.Predicted(ref) == engine.Create {
		return nil, nil
	}
	switch live, err := u.Client.Get(ctx, kube.Namespaces, ref); {
	case live != nil && (!live.Terminating() || !creates) || apierrors.IsForbidden(err):
		return nil, nil
	case err != nil:
		return nil, kube.Explain(ref, "read", err)
	case !creates:
		return nil, fmt.Errorf("the namespace '%s' is not found; set create_namespace: true to make it", u.Namespace)
	}
	namespace := ref.Object()
	namespace.Set(u.Namespace, "metadata", "labels", "name") // as Helm does
	return []engine.Object{{Desired: namespace, Origin: "create_namespace"}}, nil
}
