package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// hookOf labels Argo CD's hooks that have a generateName with their app, so that a later run finds them.
// It is stored in clusters, and so can never change.
const hookOf = "salt-k8s-bridge/hook-of"

// isForeign reports an object that a hook may not take the place of. In a release or a manifest, an object with
// Argo CD's annotation is a member like any other.
func (h *hookRunner) isForeign(live object.Object) bool {
	isArgoHook := h.FollowsArgoCD && hook.ArgoCD.Marks(live) && (h.TakeOver || owner.Holder(live, h.Tracker) == "")
	return live != nil && !hook.Helm.Marks(live) && !isArgoHook && !h.Owns(live)
}

// findEarlier returns what an earlier run has left of a hook, or nil. It refuses an object that only has
// its name, unless that holds data and so is never deleted: a chart may bring a Namespace or a CRD that exists.
func (h *hookRunner) findEarlier(ctx context.Context, change engine.Change) (object.Object, error) {
	live, err := h.Client.Get(ctx, change.Resource, change.Ref)
	switch kind := change.Ref.GroupKind(); {
	case live == nil || registry.For(kind).HoldsData:
	case h.isForeign(live) && h.FollowsArgoCD && hook.ArgoCD.Marks(live):
		err = engine.BelongsTo(owner.Holder(live, h.Tracker))
	case h.isForeign(live):
		err = errors.New("an object of that name exists, and is no hook")
	case h.makesWay(change.Desired, live) || live.Terminating():
	case runsToAnEnd(live):
		err = fmt.Errorf("it is left from an earlier run, and would not run again; "+
			"delete it, or add before-hook-creation to its %s", annotation.HelmHookDeletion)
	}
	return live, err
}

// makesWay reports an object that is deleted before the hook of its name is created. Helm goes by the policy alone.
func (h *hookRunner) makesWay(o, live object.Object) bool {
	switch {
	case hook.IsTest(o) && runsToAnEnd(live): // a test that has failed must not block the next
		return true
	case h.tool == hook.Helm:
	case runsToAnEnd(live) || hasFinished(live): // which would not run again otherwise
		return true
	case h.Owns(live) || h.hasOthersKeys(live): // which a deletion would lose
		return false
	}
	return h.tool.IsDeletedOn(o, hook.BeforeCreation)
}

func (h *hookRunner) hasOthersKeys(live object.Object) bool {
	fields, err := h.Manager.Read(live)
	return err != nil || fields.UnownedDataKeys() != nil
}

func runsToAnEnd(o object.Object) bool {
	return o.Ref().GroupKind() == registry.Job || o.Ref().GroupKind() == registry.Pod
}

// hasFinished reports a Job, a Pod, a Workflow or the like that has run to its end.
func hasFinished(o object.Object) bool {
	return ready.IsTrue(o, "Complete") || ready.IsTrue(o, "Failed") ||
		slices.Contains([]string{"Succeeded", "Completed", "Failed", "Error"}, o.Text("status", "phase"))
}

// isAtWork reports a Job, a Pod or a Workflow that has started, and not finished.
func isAtWork(o object.Object) bool {
	pods, _ := o.Get("status", "ready").(int64)
	kind := o.Ref().Kind
	return kind == "Job" && pods > 0 || (kind == "Pod" || kind == "Workflow") && o.Text("status", "phase") == "Running"
}

// untilIdle is the ready.Rule that is met when an object is no longer at work.
func untilIdle(o object.Object) (string, error) {
	if isAtWork(o) {
		return "it is still running", nil
	}
	return "", nil
}

// clearEarlier returns the object that stays in the hook's place, or nil.
func (h *hookRunner) clearEarlier(ctx context.Context, change engine.Change) (object.Object, error) {
	if change.Ref.Name == "" {
		return nil, h.clearUnfinished(ctx, change)
	}
	earlier, err := h.findEarlier(ctx, change)
	if err != nil || earlier == nil {
		return earlier, err
	}
	stays := registry.For(change.Ref.GroupKind()).HoldsData || !h.makesWay(change.Desired, earlier)
	if stays && !earlier.Terminating() {
		return earlier, nil
	}
	return nil, h.remove(ctx, change.Resource, earlier)
}

// clearUnfinished keeps two runs of a hook with a generateName from working side by side.
func (h *hookRunner) clearUnfinished(ctx context.Context, change engine.Change) error {
	if h.tool != hook.ArgoCD || !slices.Contains([]string{"Job", "Pod", "Workflow"}, change.Ref.Kind) {
		return nil
	}
	opts := kube.ListOptions{Namespace: change.Ref.Namespace, LabelSelector: hookOf + "=" + h.Tracker}
	all, err := h.Client.List(ctx, change.Resource, opts)
	if apierrors.IsForbidden(err) {
		h.Warn(hook.Name(change.Desired) + ": an earlier run of it may be under way, and without the right to list that cannot be checked")
		return nil
	}
	for _, earlier := range all {
		isSame := earlier.Text("metadata", "generateName") == change.Desired.Text("metadata", "generateName")
		if isSame && !hasFinished(earlier) && err == nil {
			err = h.remove(ctx, change.Resource, earlier)
		}
	}
	return err
}

// remove deletes an earlier hook, and waits until it is gone. Argo CD's is first left to finish its work,
// which may be a migration.
func (h *hookRunner) remove(ctx context.Context, resource kube.Resource, earlier object.Object) (err error) {
	change := engine.Change{Object: engine.Object{Resource: resource, Ref: earlier.Ref()}, Result: earlier}
	if h.tool == hook.ArgoCD && isAtWork(earlier) && !earlier.Terminating() {
		goal := wait.Goal{
			Resource: resource, Ref: change.Ref, Text: "its earlier run, " + change.Ref.String() + ", to end",
			Remedy: "Delete that to stop it", Only: untilIdle, OrGone: true,
		}
		if _, err := wait.For(ctx, h.Client, []wait.Goal{goal}, h.Wait.Options); err != nil {
			return err
		}
	}
	if !earlier.Terminating() {
		if change.Result, err = h.delete(ctx, change); err != nil || change.Result == nil {
			return err
		}
	}
	return h.waiting().AwaitDeleted(ctx, engine.Changes{change})
}
