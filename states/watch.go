package states

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// watchedFunction is how Salt tells mod_watch which state it stands in for.
var watchedFunction = salt.Param[any]{Name: "sfun", Type: salt.Any, Unlisted: true}

var modWatch = salt.Function{
	Name: "kubernetes.mod_watch",
	Doc: `Restart the Pods of a state's Deployments, StatefulSets and DaemonSets.

Salt calls this for the watch and listen requisites. It waits if the state does.`,
	Example: `# Salt runs kubernetes.mod_watch for this.
web-settings:
  kubernetes.configmap_present:
    - data: {currency: EUR}
web:
  kubernetes.deployment_present:
    - source: salt://web.yaml
    - listen:
      - kubernetes: web-settings`,
	Params: salt.List(stateName),
	Effect: salt.Previewable,
	Choose: watcherOf,
}

const nothingToRestart = "No Pods were restarted"

// watcherOf returns a function that has the watching state's parameters, and restarts its workloads.
func watcherOf(given python.Map) salt.Function {
	watchers := []salt.Function{manifestPresent, appPresent, releasePresent}
	watchers[0].Run = restartManifests
	watchers[1].Run = binding.With(binding.OpenApp, restartApp)
	watchers[2].Run = binding.With(binding.OpenRelease, restartRelease)
	restarting := present
	restarting.Run = restartOne
	for _, kind := range workload.Revisioned.Members {
		watchers = append(watchers, restarting.For(registry.For(kind)))
	}
	for _, f := range watchers {
		if name, _ := given.Get(watchedFunction.Name).(string); f.Name == "kubernetes."+name {
			f.Keywords = salt.List(f.Keywords, watchedFunction)
			return f
		}
	}
	// Any other state has nothing to restart, whatever its arguments.
	idle := salt.Function{Effect: salt.ReadOnly}
	for name := range given.All() {
		idle.Params = append(idle.Params, salt.Key(name, salt.Any))
	}
	idle.Params = idle.Params.Without(salt.Preview)
	idle.Run = func(context.Context, *salt.Call) (any, error) { return salt.Outcome{Comment: nothingToRestart}, nil }
	return idle
}

func isRestartable(change engine.Change) bool {
	return slices.Contains(workload.Revisioned.Members, change.Ref.GroupKind())
}

func restartManifests(ctx context.Context, call *salt.Call) (any, error) {
	run, err := binding.NewApply(ctx, call, call.Saltenv)
	if err != nil {
		return nil, err
	}
	return restart(ctx, call, run)
}

func restartOne(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
	e, err := binding.NewEngineFor(call, t.Client, t.Ref.Object())
	if err != nil {
		return nil, err
	}
	return restart(ctx, call, &binding.Run{Engine: e, Objects: []engine.Object{{Desired: t.Ref.Object()}}})
}

func restart(ctx context.Context, call *salt.Call, run *binding.Run) (any, error) {
	found, err := run.Find(ctx, run.Objects, run.Options.Namespace)
	if err != nil {
		return nil, err
	}
	return restartFound(ctx, call, run.Engine, found)
}

func restartFound(ctx context.Context, call *salt.Call, e *engine.Engine, found []engine.Object) (any, error) {
	changes := engine.AsTheyAre(found)
	outcome, err := restartAll(ctx, call, e.Client, changes, salt.Outcome{}, isRestartable)
	outcome.Comment = cmp.Or(outcome.Comment, nothingToRestart)
	if err != nil {
		return outcome, err
	}
	// A Job that its time to live has removed since the state ran would never come.
	existing := slices.DeleteFunc(changes, func(change engine.Change) bool { return change.Result == nil })
	return outcome, e.AwaitReady(ctx, existing)
}

// restartIfWatched does within a state what its watch requisite asks for. Salt
// calls mod_watch only after the state has waited for the Pods that need the
// restart, and not at all if it has changed anything, such as a label.
func restartIfWatched(
	ctx context.Context, call *salt.Call, c *kube.Client, changes engine.Changes, outcome salt.Outcome,
) (salt.Outcome, error) {
	if !slices.ContainsFunc(changes, isRestartable) {
		return outcome, nil
	}
	if fired, err := call.Ask("watch_has_fired"); err != nil || fired != true {
		return outcome, err
	}
	if err := c.RequireFreshReads(); err != nil {
		return outcome, err
	}
	return restartAll(ctx, call, c, changes, outcome, keepsItsPods)
}

func keepsItsPods(change engine.Change) bool {
	sameTemplate := reflect.DeepEqual(change.Live.Get("spec", "template"), change.Result.Get("spec", "template"))
	return isRestartable(change) && change.Live != nil && change.Action != engine.Replace && sameTemplate
}

// A watchedWorkload is a workload of one state in one state run.
type watchedWorkload struct {
	state string
	ref   object.Ref
}

// newPods has each watchedWorkload that has got new Pods: true if by a restart, and false if by its state's own write.
type newPods struct{ sync.Map }

// restartAll restarts the workloads that are due, and adds that to their changes and to an outcome. With retry, Salt
// runs a state again and keeps only the last changes, so a restart is made once, and reported by each attempt.
func restartAll(
	ctx context.Context, call *salt.Call, c *kube.Client, changes engine.Changes, outcome salt.Outcome,
	isDue func(engine.Change) bool,
) (salt.Outcome, error) {
	verb, remark := "restarted", "Pods restarted"
	if c.IsDryRun() {
		verb, remark = "would restart", "Pods would be restarted"
	}
	restarted, done := map[string]any{}, salt.Shared[newPods](call.Job)
	if c.IsDryRun() {
		done = &newPods{}
	}
	state, err := salt.As[string](call.Ask("state_key"))
	for i, change := range changes {
		if err != nil || !isRestartable(change) {
			continue
		}
		key := watchedWorkload{state, change.Ref}
		if !isDue(change) {
			done.LoadOrStore(key, false)
		} else if _, isDone := done.Load(key); !isDone {
			if why := ready.WhyNoRollout(change.Result); why != "" {
				call.Warn(fmt.Sprintf("%s is not restarted, since %s", change.Ref, why))
			} else if err = restartChange(ctx, c, &changes[i]); err == nil {
				done.Store(key, true)
			}
		}
		if isRestarted, _ := done.Load(key); isRestarted == true {
			restarted[change.Ref.Key()] = verb
		}
	}
	if len(restarted) == 0 {
		return outcome, err
	}
	all := map[string]any{"restarted": restarted}
	maps.Copy(all, outcome.Changes)
	return salt.Outcome{Comment: strings.TrimSpace(outcome.Comment + "\n" + remark), Changes: all}, err
}

func restartChange(ctx context.Context, c *kube.Client, change *engine.Change) (err error) {
	if err := (&deployed.Suspensions{Client: c}).Check(ctx, *change); err != nil {
		return fmt.Errorf("%s is not restarted: %w", change.Ref, err)
	}
	change.Action = engine.Update
	if !c.IsDryRun() {
		change.Result, err = workload.Restart(ctx, c, change.Ref)
	}
	return err
}

// watchRestarter restarts the workloads of an app or a release for its watch requisite, between
// the writes and the wait.
type watchRestarter struct {
	call    *salt.Call
	outcome salt.Outcome
}

func (w *watchRestarter) beforeWait(ctx context.Context, c *kube.Client, changes engine.Changes) (err error) {
	if w.outcome.Changes == nil {
		w.outcome, err = restartIfWatched(ctx, w.call, c, changes, w.outcome)
	}
	return err
}

// added returns an outcome with the restarts in it.
func (w *watchRestarter) added(outcome salt.Outcome) salt.Outcome {
	maps.Copy(outcome.Changes, w.outcome.Changes)
	outcome.Comment = strings.TrimSpace(outcome.Comment + "\n" + w.outcome.Comment)
	return outcome
}
