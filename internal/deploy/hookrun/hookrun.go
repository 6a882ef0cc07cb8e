// Package hookrun runs Helm's hooks, for apps and for releases. It knows nothing of Salt.
package hookrun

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

// A Runner runs the hooks of one set. It waits for them whether or not the call waits for the rest.
type Runner struct {
	Hooks  []object.Object
	Client *kube.Client
	// Namespace is for those that name none.
	Namespace string
	Manager   owner.Manager
	Waiter    engine.Waiter
	// Owns reports an object of the set itself, which a later version may turn into a hook.
	Owns func(live object.Object) bool
	// TakeOver lets a hook take the fields of another's Namespace, CRD, volume or claim.
	TakeOver bool
	// Observe, if set, is told how each has ended.
	Observe func(o object.Object, started time.Time, err error)

	// Ran lists those that have been started, as hook.Planned does.
	Ran []string
}

// Check has the server validate the hooks of an operation, as far as it can before they run.
func (r *Runner) Check(ctx context.Context, operation hook.Operation) error {
	for _, event := range []hook.Event{operation.Pre(), operation.Post()} {
		for _, o := range hook.Of(r.Hooks, event) {
			change, err := r.address(ctx, o)
			if err == nil {
				_, err = r.Client.DryRun().Create(kube.WithoutWebhookRetries(ctx), change.Resource, change.Desired, string(r.Manager))
			}
			if apierrors.IsAlreadyExists(err) {
				if change.Live, err = r.findEarlier(ctx, change); err == nil && r.isForeign(change.Live) {
					_, err = r.write(ctx, r.Client.DryRun(), change, event)
				}
			}
			// What is missing or forbidden, an earlier hook or the set itself may cure.
			if err != nil && !engine.DependsOnPendingChange(err) {
				return r.failure(o, event, err)
			}
		}
	}
	return nil
}

// Run runs the hooks of an event one after another, and stops at the first that fails.
func (r *Runner) Run(ctx context.Context, event hook.Event) (err error) {
	var succeeded []engine.Change
	for _, o := range hook.Of(r.Hooks, event) {
		started := time.Now()
		change, failed := r.run(ctx, o, event)
		if r.Observe != nil {
			r.Observe(o, started, failed)
		}
		if failed == nil {
			succeeded = append(succeeded, change)
			continue
		}
		_, undeleted := r.deleteOn(ctx, change, hook.OnFailure)
		err = errors.Join(r.failure(o, event, failed), undeleted)
		break
	}
	// Not before now, since a later hook may need an earlier one's ServiceAccount.
	for _, change := range slices.Backward(succeeded) {
		_, undeleted := r.deleteOn(ctx, change, hook.OnSuccess)
		err = errors.Join(err, undeleted)
	}
	return err
}

func (r *Runner) failure(o object.Object, event hook.Event, err error) error {
	return fmt.Errorf("the %s hook %s: %s", event, hook.Name(o), r.Client.Secrets().ShortValues(o, err.Error()))
}

func (r *Runner) address(ctx context.Context, o object.Object) (change engine.Change, err error) {
	r.Client.Secrets().Learn(o)
	if change.Resource, err = r.Client.Resource(ctx, o.Ref().APIVersion, o.Ref().Kind); err != nil {
		return change, err
	}
	change.Desired = o.Copy()
	if delete(change.Desired.Map("metadata"), "namespace"); change.Resource.Namespaced {
		change.Desired.Set(cmp.Or(o.Ref().Namespace, r.Namespace), "metadata", "namespace")
	}
	change.Ref, change.Action = change.Desired.Ref(), engine.Create
	return change, nil
}

func (r *Runner) run(ctx context.Context, o object.Object, event hook.Event) (engine.Change, error) {
	change, err := r.address(ctx, o)
	if err == nil && change.Ref.Name != "" {
		change.Live, err = r.makeWay(ctx, change)
	}
	if err == nil {
		err = lease.Check(ctx)
	}
	if err != nil {
		return change, err
	}
	r.Ran = append(r.Ran, hook.Describe(o, event))
	if change.Result, err = r.write(ctx, r.Client, change, event); err != nil {
		return change, err
	}
	switch change.Ref = change.Result.Ref(); change.Ref.GroupKind() {
	case registry.Pod:
		change.Readiness = hasEnded
	case registry.Job, registry.CRD:
	default:
		return change, nil
	}
	return change, r.Waiter.UntilReady(ctx, engine.Report{change})
}

// write adds to another's object, but takes none of its fields and does not make a hook of it.
func (r *Runner) write(ctx context.Context, c *kube.Client, change engine.Change, event hook.Event) (object.Object, error) {
	if change.Ref.Name == "" {
		return c.Create(ctx, change.Resource, change.Desired, string(r.Manager))
	}
	if !r.isForeign(change.Live) || r.TakeOver {
		return c.Apply(ctx, change.Resource, change.Desired, kube.ApplyOptions{Manager: string(r.Manager), Force: true})
	}
	remedy := "set take_over: true to change it"
	if event == hook.Delete.Pre() || event == hook.Delete.Post() {
		remedy = "set skip_hooks: true to do without the hooks"
	}
	// All releases have one manager, so the server would see no conflict, and drop what the hook leaves out.
	if release := change.Live.Text("metadata", "annotations", owner.ReleaseName); release != "" && r.Manager == owner.Helm {
		return nil, fmt.Errorf("an object of that name belongs to the release %s; %s", release, remedy)
	}
	result, err := c.Apply(ctx, change.Resource, hook.Unmarked(change.Desired), kube.ApplyOptions{Manager: string(r.Manager)})
	if fields := kube.Conflicts(err); fields != nil {
		err = fmt.Errorf("an object of that name exists, is no hook, and differs in %s; %s", strings.Join(fields, ", "), remedy)
	}
	return result, err
}

func (r *Runner) isForeign(live object.Object) bool {
	return live != nil && !hook.Is(live) && !r.Owns(live)
}

func hasEnded(pod object.Object) (lack string, err error) {
	if pod.Text("status", "phase") == "Succeeded" {
		return "", nil
	}
	lack, err = ready.Check(pod)
	return cmp.Or(lack, "it is still running"), err
}

// findEarlier returns what an earlier run has left of a hook, or nil. It refuses an object that only has
// its name, unless that holds data and so is never deleted: a chart may bring a Namespace or a CRD that exists.
func (r *Runner) findEarlier(ctx context.Context, change engine.Change) (object.Object, error) {
	live, err := r.Client.Get(ctx, change.Resource, change.Ref)
	switch kind := change.Ref.GroupKind(); {
	case live == nil || registry.For(kind).HoldsData:
	case r.isForeign(live):
		err = errors.New("an object of that name exists, and is no hook")
	case !hook.IsDeletedOn(change.Desired, hook.BeforeCreation) && (kind == registry.Job || kind == registry.Pod) && !live.Terminating():
		err = fmt.Errorf("it is left from an earlier run, and would not run again; delete it, or add %s to its %s", hook.BeforeCreation, hook.PolicyKey)
	}
	return live, err
}

// makeWay returns the object that stays in the hook's place, or nil.
func (r *Runner) makeWay(ctx context.Context, change engine.Change) (object.Object, error) {
	earlier, err := r.findEarlier(ctx, change)
	if change.Result = earlier; err == nil && !earlier.Terminating() {
		change.Result, err = r.deleteOn(ctx, change, hook.BeforeCreation)
	}
	if err != nil || change.Result == nil {
		return earlier, err
	}
	return nil, r.Waiter.UntilGone(ctx, engine.Report{change})
}

// deleteOn deletes change.Result if the hook's policy names the occasion, and returns the server's reply. What holds data always stays.
func (r *Runner) deleteOn(ctx context.Context, change engine.Change, occasion string) (object.Object, error) {
	if change.Result == nil || !hook.IsDeletedOn(change.Desired, occasion) || registry.For(change.Ref.GroupKind()).HoldsData {
		return nil, nil
	}
	if err := lease.Check(ctx); err != nil {
		return nil, err
	}
	reply, err := r.Client.Delete(ctx, change.Resource, change.Result, kube.DeleteOptions{})
	return reply, kube.Explain(change.Ref, "delete", err)
}
