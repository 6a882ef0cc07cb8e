package deploy

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

func (h *hookRunner) address(ctx context.Context, o object.Object) (change engine.Change, err error) {
	h.Client.Secrets().Learn(o)
	if _, err := h.HealthCheck(o.Ref()); err != nil {
		return change, err
	}
	if err := manifest.CheckDecrypted(o); err != nil {
		return change, err
	}
	if change.Resource, err = h.Client.Resource(ctx, o.Ref().APIVersion, o.Ref().Kind); err != nil {
		return change, err
	}
	change.Desired = o.Copy()
	delete(change.Desired.Map("metadata"), "namespace")
	if change.Resource.Namespaced {
		change.Desired.Set(cmp.Or(o.Ref().Namespace, h.Namespace), "metadata", "namespace")
	}
	if h.tool == hook.ArgoCD && o.Ref().Name == "" {
		change.Desired.Set(h.Tracker, "metadata", "labels", hookOf)
	}
	change.Ref, change.Action = change.Desired.Ref(), engine.Create
	return change, nil
}

func (h *hookRunner) start(ctx context.Context, o object.Object, event hook.Event) (engine.Change, error) {
	change, err := h.address(ctx, o)
	if err == nil {
		change.Live, err = h.clearEarlier(ctx, change)
	}
	if err == nil {
		err = lease.Check(ctx)
	}
	if err != nil {
		return change, err
	}
	h.ran = append(h.ran, h.tool.Describe(o, event))
	if change.Result, err = h.write(ctx, h.Client, change, event); err != nil {
		return change, err
	}
	change.Ref = change.Result.Ref()
	change.WrittenAt = time.Now()
	return change, nil
}

// await waits for a hook that has been started. Helm waits only for those that run to an end, and for CRDs.
func (h *hookRunner) await(ctx context.Context, change *engine.Change) error {
	switch kind := change.Ref.GroupKind(); {
	case kind == registry.Pod:
		change.Readiness = engine.Always(hasEnded)
	case h.tool == hook.Helm && kind != registry.Job && kind != registry.CRD:
		return nil
	}
	changes := engine.Changes{*change}
	err := h.waiting().AwaitReady(ctx, changes)
	if changes[0].Result != nil {
		change.Result = changes[0].Result
	}
	return err
}

// write adds to another's object, but takes none of its fields and does not make a hook of it.
func (h *hookRunner) write(
	ctx context.Context, c *kube.Client, change engine.Change, event hook.Event,
) (object.Object, error) {
	manager, ctx := string(h.Manager), kube.WithUnknownFields(ctx, h.tool == hook.Helm)
	if change.Ref.Name == "" {
		return c.Create(ctx, change.Resource, change.Desired, manager)
	}
	if !h.isForeign(change.Live) || h.TakeOver {
		return h.apply(ctx, c, change)
	}
	remedy := "set take_over: true to change it"
	if event == hook.Delete.Pre() || event == hook.Delete.Post() {
		remedy = "set skip_hooks: true to do without the hooks"
	}
	// All releases have one manager, so the server would see no conflict, and drop what the hook leaves out.
	release := change.Live.Text("metadata", "annotations", owner.ReleaseName)
	if release != "" && h.Manager == owner.Helm {
		return nil, fmt.Errorf("an object of that name belongs to the release %s; %s", release, remedy)
	}
	result, err := c.Apply(ctx, change.Resource, hook.Unmarked(change.Desired), kube.ApplyOptions{Manager: manager})
	if fields := kube.Conflicts(err); fields != nil {
		err = fmt.Errorf("an object of that name exists, is no hook, and differs in %s; %s",
			strings.Join(fields, ", "), remedy)
	}
	return result, err
}

// apply writes a hook of Helm's that no apply accepts as Helm 3 would.
func (h *hookRunner) apply(ctx context.Context, c *kube.Client, change engine.Change) (object.Object, error) {
	manager := string(h.Manager)
	opts := kube.ApplyOptions{Manager: manager, Force: true}
	result, err := c.Apply(ctx, change.Resource, change.Desired, opts)
	if engine.MayHaveLostVersions(err) && change.Live != nil && !c.IsDryRun() {
		if err = engine.Migrate(ctx, c, change.Object, h.Manager, owner.Migration{Versions: true}); err == nil {
			result, err = c.Apply(ctx, change.Resource, change.Desired, opts)
		}
	}
	if h.tool != hook.Helm || !engine.IsUnfitForApply(err) {
		return result, err
	}
	h.Warn(fmt.Sprintf("the hook %s has an unknown field or an item twice, and is written as by Helm 3",
		hook.Name(change.Desired)))
	if change.Live == nil {
		return c.Create(ctx, change.Resource, change.Desired, manager)
	}
	return c.Merge(ctx, change.Resource, change.Ref, change.Desired, manager)
}

func hasEnded(pod object.Object) (pending string, err error) {
	if pod.Text("status", "phase") == "Succeeded" {
		return "", nil
	}
	pending, err = ready.Check(pod)
	return cmp.Or(pending, "it is still running"), err
}

// deleteOn deletes a hook if its policy names the occasion. What holds data always stays.
func (h *hookRunner) deleteOn(ctx context.Context, change engine.Change, occasion hook.Occasion) (err error) {
	holdsData := registry.For(change.Ref.GroupKind()).HoldsData
	if change.Result != nil && h.tool.IsDeletedOn(change.Desired, occasion) && !holdsData {
		_, err = h.delete(ctx, change)
	}
	return err
}

// delete deletes change.Result, and returns the server's reply.
func (h *hookRunner) delete(ctx context.Context, change engine.Change) (object.Object, error) {
	if err := lease.Check(ctx); err != nil {
		return nil, err
	}
	reply, err := h.Client.Delete(ctx, change.Resource, change.Result, kube.DeleteOptions{})
	return reply, kube.Explain(change.Ref, "delete", err)
}
