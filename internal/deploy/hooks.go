package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A hookRunner runs Helm's hooks for one operation.
type hookRunner struct {
	Lifecycle
	all       []object.Object
	operation hook.Operation
	// skipsPre says that the hooks which come first have run before.
	skipsPre bool
	onEnd    func(o object.Object, started time.Time, err error)
	// ran lists those that have been started.
	ran []string
}

func (r *run) newHookRunner() hookRunner {
	d := r.desired
	h := hookRunner{Lifecycle: r.Lifecycle, all: d.Hooks, operation: d.Operation, onEnd: d.OnHookEnd}
	switch {
	case r.SkipHooks || h.operation == "":
		h.all = nil
	case d.Resumes && h.operation == hook.Install:
		h.all = hook.Resuming(h.all)
	case d.Resumes:
		h.skipsPre = true
	}
	return h
}

// due returns the hooks of an event that are to run, in order.
func (h *hookRunner) due(event hook.Event) []object.Object {
	if h.skipsPre && event == h.operation.Pre() {
		return nil
	}
	return hook.Of(h.all, event)
}

// planned lists the hooks as ran would after a success.
func (h *hookRunner) planned() (lines []string) {
	for _, event := range []hook.Event{h.operation.Pre(), h.operation.Post()} {
		for _, o := range h.due(event) {
			lines = append(lines, hook.Describe(o, event))
		}
	}
	return lines
}

// waiting returns an engine that waits whether or not the call does, and has none of the call's criteria,
// which are about the revision's own objects.
func (h *hookRunner) waiting() *engine.Engine {
	e := *h.Engine
	e.Wait.Enabled, e.Wait.Criteria = true, nil
	return &e
}

// check has the server validate the hooks, as far as it can before they run.
func (h *hookRunner) check(ctx context.Context) error {
	if h.skipsPre { // a resumed removal runs the remaining hooks in any case
		return nil
	}
	for _, event := range []hook.Event{h.operation.Pre(), h.operation.Post()} {
		for _, o := range h.due(event) {
			change, err := h.address(ctx, o)
			if err == nil {
				err = h.dryRun(ctx, change, event)
			}
			// What is missing or forbidden, an earlier hook or the set itself may bring.
			if err != nil && !engine.DependsOnPendingChange(err) {
				return h.failure(o, event, err)
			}
		}
	}
	return nil
}

func (h *hookRunner) dryRun(ctx context.Context, change engine.Change, event hook.Event) error {
	dry := h.Client.DryRun()
	_, err := dry.Create(kube.WithoutWebhookRetries(ctx), change.Resource, change.Desired, string(h.Manager))
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	change.Live, err = h.findEarlier(ctx, change)
	if err == nil && h.isForeign(change.Live) {
		_, err = h.write(ctx, dry, change, event)
	}
	return err
}

// run runs the hooks of an event one after another, and stops at the first that fails.
func (h *hookRunner) run(ctx context.Context, event hook.Event) (err error) {
	var succeeded []engine.Change
	for _, o := range h.due(event) {
		started := time.Now()
		change, failed := h.runOne(ctx, o, event)
		if h.onEnd != nil {
			h.onEnd(o, started, failed)
		}
		if failed == nil {
			succeeded = append(succeeded, change)
			continue
		}
		_, undeleted := h.deleteOn(ctx, change, hook.OnFailure)
		err = errors.Join(h.failure(o, event, failed), undeleted)
		break
	}
	// Not before now, since a later hook may need an earlier one's ServiceAccount.
	for _, change := range slices.Backward(succeeded) {
		_, undeleted := h.deleteOn(ctx, change, hook.OnSuccess)
		err = errors.Join(err, undeleted)
	}
	return err
}

func (h *hookRunner) failure(o object.Object, event hook.Event, err error) error {
	return fmt.Errorf("the %s hook %s: %s", event, hook.Name(o), h.Client.Secrets().ShortValues(o, err.Error()))
}

func (h *hookRunner) address(ctx context.Context, o object.Object) (change engine.Change, err error) {
	h.Client.Secrets().Learn(o)
	if change.Resource, err = h.Client.Resource(ctx, o.Ref().APIVersion, o.Ref().Kind); err != nil {
		return change, err
	}
	change.Desired = o.Copy()
	delete(change.Desired.Map("metadata"), "namespace")
	if change.Resource.Namespaced {
		change.Desired.Set(cmp.Or(o.Ref().Namespace, h.Namespace), "metadata", "namespace")
	}
	change.Ref, change.Action = change.Desired.Ref(), engine.Create
	return change, nil
}

func (h *hookRunner) runOne(ctx context.Context, o object.Object, event hook.Event) (engine.Change, error) {
	change, err := h.address(ctx, o)
	if err == nil && change.Ref.Name != "" {
		change.Live, err = h.deleteEarlier(ctx, change)
	}
	if err == nil {
		err = lease.Check(ctx)
	}
	if err != nil {
		return change, err
	}
	h.ran = append(h.ran, hook.Describe(o, event))
	if change.Result, err = h.write(ctx, h.Client, change, event); err != nil {
		return change, err
	}
	change.Ref = change.Result.Ref()
	switch change.Ref.GroupKind() {
	case registry.Pod:
		change.Readiness = engine.Always(hasEnded)
	case registry.Job, registry.CRD:
	default:
		return change, nil
	}
	return change, h.waiting().AwaitReady(ctx, engine.Changes{change})
}

// write adds to another's object, but takes none of its fields and does not make a hook of it.
func (h *hookRunner) write(
	ctx context.Context, c *kube.Client, change engine.Change, event hook.Event,
) (object.Object, error) {
	manager := string(h.Manager)
	if change.Ref.Name == "" {
		return c.Create(ctx, change.Resource, change.Desired, manager)
	}
	if !h.isForeign(change.Live) || h.TakeOver {
		return c.Apply(ctx, change.Resource, change.Desired, kube.ApplyOptions{Manager: manager, Force: true})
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

func (h *hookRunner) isForeign(live object.Object) bool {
	return live != nil && !hook.Is(live) && !h.Owns(live)
}

func hasEnded(pod object.Object) (pending string, err error) {
	if pod.Text("status", "phase") == "Succeeded" {
		return "", nil
	}
	pending, err = ready.Check(pod)
	return cmp.Or(pending, "it is still running"), err
}

// findEarlier returns what an earlier run has left of a hook, or nil. It refuses an object that only has
// its name, unless that holds data and so is never deleted: a chart may bring a Namespace or a CRD that exists.
func (h *hookRunner) findEarlier(ctx context.Context, change engine.Change) (object.Object, error) {
	live, err := h.Client.Get(ctx, change.Resource, change.Ref)
	switch kind := change.Ref.GroupKind(); {
	case live == nil || registry.For(kind).HoldsData:
	case h.isForeign(live):
		err = errors.New("an object of that name exists, and is no hook")
	case hook.IsDeletedOn(change.Desired, hook.BeforeCreation) || live.Terminating():
	case kind == registry.Job || kind == registry.Pod:
		err = fmt.Errorf("it is left from an earlier run, and would not run again; delete it, or add %s to its %s",
			hook.BeforeCreation, hook.PolicyKey)
	}
	return live, err
}

// deleteEarlier returns the object that stays in the hook's place, or nil.
func (h *hookRunner) deleteEarlier(ctx context.Context, change engine.Change) (object.Object, error) {
	earlier, err := h.findEarlier(ctx, change)
	change.Result = earlier
	if err == nil && !earlier.Terminating() {
		change.Result, err = h.deleteOn(ctx, change, hook.BeforeCreation)
	}
	if err != nil || change.Result == nil {
		return earlier, err
	}
	return nil, h.waiting().AwaitDeleted(ctx, engine.Changes{change})
}

// deleteOn deletes change.Result if the hook's policy names the occasion, and returns the server's reply.
// What holds data always stays.
func (h *hookRunner) deleteOn(ctx context.Context, change engine.Change, occasion string) (object.Object, error) {
	if change.Result == nil || !hook.IsDeletedOn(change.Desired, occasion) ||
		registry.For(change.Ref.GroupKind()).HoldsData {
		return nil, nil
	}
	if err := lease.Check(ctx); err != nil {
		return nil, err
	}
	reply, err := h.Client.Delete(ctx, change.Resource, change.Result, kube.DeleteOptions{})
	return reply, kube.Explain(change.Ref, "delete", err)
}
