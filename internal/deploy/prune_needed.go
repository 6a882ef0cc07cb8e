package deploy

import (
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// users finds the Pods that still need a ConfigMap or a Secret.
type users struct {
	*decision
	// pending are the writes that are yet to be made and awaited, and may put an end to some Pods.
	pending engine.Changes
	// pods are by namespace, and controllers by UID.
	pods        map[string][]object.Object
	controllers map[string]object.Object
}

func (d *decision) newUsers(pending engine.Changes) *users {
	if !d.Wait.Enabled {
		pending = nil
	}
	return &users{d, pending, map[string][]object.Object{}, map[string]object.Object{}}
}

// whyUsed names a Pod that uses an object, and has neither ended nor begun to.
// It is empty if there is none, or Pods may not be listed.
func (u *users) whyUsed(ctx context.Context, o object.Object) (string, error) {
	ref := o.Ref()
	if u.goal.Remove || registry.For(ref.GroupKind()).UsedAt == nil {
		return "", nil
	}
	if _, isListed := u.pods[ref.Namespace]; !isListed {
		const running = "status.phase!=Succeeded,status.phase!=Failed"
		pods, err := u.Client.List(ctx, kube.Pods, kube.ListOptions{Namespace: ref.Namespace, FieldSelector: running})
		u.pods[ref.Namespace] = pods
		if err != nil && !apierrors.IsForbidden(err) {
			return "", kube.ExplainList(kube.Pods, err)
		}
	}
	for _, pod := range u.pods[ref.Namespace] {
		if pod.Terminating() || !needs(pod, ref) {
			continue
		}
		if isEnding, err := u.isEnding(ctx, pod, ref); err != nil || !isEnding {
			return fmt.Sprintf("%s still uses it, so a later run deletes it", pod.Ref()), err
		}
	}
	return "", nil
}

// needs reports whether the Pods of an object, or that Pod, could not start without a ConfigMap or a Secret.
func needs(o object.Object, ref object.Ref) bool {
	pullSecrets := o.Items(slices.Concat(registry.PodSpecOf(o), object.Path{"imagePullSecrets"})...)
	isPullSecret := func(each object.Object) bool {
		return ref.GroupKind() == registry.Secret && each.Text("name") == ref.Name
	}
	return registry.Uses(o, ref) || slices.ContainsFunc(pullSecrets, isPullSecret)
}

// maxControllers ends a chain of them that loops.
const maxControllers = 8

// isEnding reports that a Pod, or one of the controllers above it, is to be deleted, or to do without an object.
func (u *users) isEnding(ctx context.Context, o object.Object, used object.Ref) (bool, error) {
	uid := o.UID()
	isDeleted := func(o engine.Object) bool { return o.Live.UID() == uid }
	stopsUsing := func(change engine.Change) bool { return change.Live.UID() == uid && drops(change, used) }
	for range maxControllers {
		if slices.ContainsFunc(u.pruning.delete, isDeleted) || slices.ContainsFunc(u.pending, stopsUsing) {
			return true, nil
		}
		if o.Controller() == nil {
			break
		}
		uid = o.Controller().Text("uid")
		controller, err := u.controllerOf(ctx, o)
		if kube.IsOutage(err) {
			return false, err
		}
		// The garbage collector has yet to get to the Pods of one that is gone.
		// One that may not be read ends the chain.
		o = controller
		if err == nil && (o.UID() != uid || o.Terminating()) {
			return true, nil
		}
	}
	return false, nil
}

// drops reports a change that replaces a workload's Pods with some that do not use an object.
func drops(change engine.Change, used object.Ref) bool {
	rolls := slices.Contains(workload.Revisioned.Members, change.Ref.GroupKind()) &&
		ready.WhyNoRollout(change.Desired) == ""
	return (rolls || change.Action == engine.Replace) && !needs(change.Desired, used)
}

func (u *users) controllerOf(ctx context.Context, o object.Object) (controller object.Object, err error) {
	reference := o.Controller()
	if controller = u.controllers[reference.Text("uid")]; controller != nil {
		return controller, nil
	}
	resource, err := u.Client.Resource(ctx, reference.Text("apiVersion"), reference.Text("kind"))
	if err == nil {
		controller, err = u.Client.Get(ctx, resource, resource.Ref(o.Ref().Namespace, reference.Text("name")))
	}
	u.controllers[reference.Text("uid")] = controller
	return controller, err
}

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
	if kube.IsUnlistable(err) {
		return "what would go with it cannot be listed: " + err.Error(), nil
	}
	for _, o := range contents {
		if o.Controller() == nil && d.Predicted(o.Ref()) != engine.Delete && (d.isOthers(o) || annotation.KeepMark(o) != "") {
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
