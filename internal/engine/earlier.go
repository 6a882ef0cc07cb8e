package engine

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// EarlierSteps are what a caller does before it writes a set. An object whose rejection one of them could end is
// deferred. Such a plan is not to be executed, but to be made again after those steps.
type EarlierSteps struct {
	// Hooks are written first.
	Hooks []object.Object
	// HookThatMay, if set, returns one of them whose Pods have a right, or nil.
	HookThatMay func(context.Context, Right) object.Object
	// Leaving, if set, returns the objects that are to be pruned, and could as well be deleted first.
	Leaving func(context.Context) []Object
}

// A Right is that to do something to an object. An empty name stands for any.
type Right struct {
	Verb            string
	Resource        kube.Resource
	Namespace, Name string
}

// step stands for one of the earlier steps among the dependencies of an item.
func (s *set) step(o object.Object) *item {
	it := &item{body: o, row: registry.For(o.Ref().GroupKind())}
	it.Desired, it.Ref = o, registry.InNamespace(o.Ref(), s.Namespace)
	return it
}

func (s *set) hooks() (items []*item) {
	for _, o := range s.Earlier.Hooks {
		items = append(items, s.step(o))
	}
	return items
}

// hooksFor returns the hooks that could end a rejection. Like dependenciesOf, it is narrow on purpose: a hook
// may be a migration, which must not run for a set that is going to fail.
func (s *set) hooksFor(ctx context.Context, it *item) []*item {
	hooks := s.hooks()
	if hooks == nil || isImmutable(it.Err) && !s.couldBeCreated(ctx, it) {
		return nil
	}
	found := filter(indexPending(hooks, hasWebhook(hooks) || hasWebhook(s.items)).dependenciesOf(it), func(hook *item) bool {
		return hook.Ref.GroupKind() != registry.CRD || !s.isInstalled(ctx, hook.Desired)
	})
	for _, hook := range hooks {
		if isImmutable(it.Err) && hook.Ref.Identity() == it.Ref.Identity() { // and so takes the object's place
			found = append(found, hook)
		}
	}
	found = append(found, s.hooksWithRightsFor(ctx, it)...)
	runsPods := func(hook *item) bool { return registry.PodSpecOf(hook.Desired) != nil }
	if found == nil && isImmutable(it.Err) && slices.ContainsFunc(hooks, runsPods) {
		it.Err = fmt.Errorf("%w\nNo hook that runs first has the right to delete it", it.Err)
	}
	return found
}

func (s *set) couldBeCreated(ctx context.Context, it *item) bool {
	err := s.dryRunCreation(ctx, it, it.Desired, s.Manager)
	return err == nil || DependsOnPendingChange(err) || isAllocated(err)
}

func (s *set) isInstalled(ctx context.Context, crd object.Object) bool {
	live, _ := s.Client.Get(ctx, crds, crds.Ref("", crd.Ref().Name)) // one that cannot be read may well differ
	return live != nil && registry.DefineAlike(live, crd)
}

func (s *set) hooksWithRightsFor(ctx context.Context, it *item) []*item {
	if s.Earlier.HookThatMay == nil {
		return nil
	}
	for _, right := range it.rightsToEndRejection() {
		if hook := s.Earlier.HookThatMay(ctx, right); hook != nil {
			return []*item{s.step(hook)}
		}
	}
	return nil
}

var crds = kube.ResourceOf(registry.For(registry.CRD))

// rightsToEndRejection returns those of which a program would need one, in order to make the object acceptable.
func (it *item) rightsToEndRejection() (rights []Right) {
	add := func(resource kube.Resource, namespace, name string, verbs ...string) {
		for _, verb := range verbs {
			rights = append(rights, Right{verb, resource, namespace, name})
		}
	}
	switch err := it.Err; {
	case kube.MayYetBeServed(err):
		add(crds, "", "", "create")
	case isImmutable(err) || isExpansionError(err):
		add(it.Resource, it.Ref.Namespace, it.Ref.Name, "delete")
	case isAllocated(err):
		add(it.Resource, it.Ref.Namespace, "", "delete")
	case isByAdmission(err):
		for _, kind := range []schema.GroupKind{registry.ValidatingWebhooks, registry.MutatingWebhooks} {
			add(kube.ResourceOf(registry.For(kind)), "", "", "delete", "patch", "update")
		}
	case it.mayBeCustom() && (apierrors.IsInvalid(err) || IsUnfitForApply(err) || kube.AsNotServed(err) != nil):
		add(crds, "", "", "patch", "update")
	case apierrors.IsNotFound(err):
		add(kube.Namespaces, "", "", "create")
	case apierrors.IsForbidden(err) && it.Ref.GroupKind() == registry.Pod:
		add(kube.ResourceOf(registry.For(registry.ServiceAccount)), it.Ref.Namespace, "", "create")
		add(kube.Namespaces, "", it.Ref.Namespace, "patch", "update") // its labels set the Pod security level
	}
	return rights
}
