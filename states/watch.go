package states

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/modules"
)

// watchedFunction is how Salt tells mod_watch which state it stands in for.
var watchedFunction = salt.Param{Name: "sfun", Type: salt.Any, Unlisted: true}

var modWatch = salt.Function{
	Loader: salt.States,
	Name:   "kubernetes.mod_watch",
	Doc: `Restart the Pods of a state's Deployments, StatefulSets and DaemonSets.

Salt calls this for the watch and listen requisites. It waits if the state does.`,
	Example: `web:
  kubernetes.deployment_present:
    - source: salt://web.yaml
    - watch:
      - kubernetes: web-settings`,
	Params: []salt.Param{stateName},
	Effect: salt.Previewable,
	Choose: watcherOf,
}

const nothingToRestart = "There are no Pods to restart"

// watcherOf returns a function that has the watching state's parameters, and restarts its workloads.
func watcherOf(given salt.Map) salt.Function {
	watchers := []salt.Function{manifestPresent}
	watchers[0].Run = restartManifests
	restarting := present
	restarting.Run = restartOne
	for _, kind := range workload.Revisioned.Members {
		watchers = append(watchers, restarting.For(registry.For(kind)))
	}
	for _, f := range watchers {
		if name, _ := given.Get(watchedFunction.Name).(string); f.Name == "kubernetes."+name {
			f.Keywords = slices.Concat(f.Keywords, []salt.Param{watchedFunction})
			return f
		}
	}
	idle := salt.Function{Effect: salt.ReadOnly, Strict: true}
	for name := range given.All() {
		idle.Params = append(idle.Params, salt.Param{Name: name, Type: salt.Any})
	}
	idle.Run = func(context.Context, *salt.Call) (any, error) { return salt.Outcome{Comment: nothingToRestart}, nil }
	return idle
}

func isRestartable(change apply.Change) bool {
	return slices.Contains(workload.Revisioned.Members, change.Ref.GroupKind())
}

func restartManifests(ctx context.Context, call *salt.Call) (any, error) {
	run, err := modules.NewApply(ctx, call, call.Saltenv)
	if err != nil {
		return nil, err
	}
	return restart(ctx, call, run)
}

func restartOne(ctx context.Context, call *salt.Call, t modules.Target) (any, error) {
	named := t.Ref.Object()
	w, err := modules.NewWait(call, named)
	if err != nil {
		return nil, err
	}
	documents := []manifest.Document{manifest.FromObject(named)}
	return restart(ctx, call, &modules.Run{Client: t.Client, Documents: documents, Options: modules.EngineOptions(call), Wait: w})
}

func restart(ctx context.Context, call *salt.Call, run *modules.Run) (any, error) {
	report, err := apply.Find(ctx, run.Client, run.Documents, run.Options)
	if err != nil {
		return nil, err
	}
	outcome := salt.Outcome{Comment: nothingToRestart}
	restarted := map[string]any{}
	for i, change := range report {
		if report[i].Result = change.Live; !isRestartable(change) {
			continue
		}
		if report[i], err = restartWorkload(ctx, run.Client, change); err != nil {
			return outcome, err
		}
		outcome = salt.Outcome{Comment: "Pods restarted", Changes: map[string]any{"restarted": restarted}}
		restarted[change.Ref.Key()] = "restarted"
		if call.DryRun {
			outcome.Comment, restarted[change.Ref.Key()] = "Pods would be restarted", "would restart"
		}
	}
	// A Job that its time to live has removed since the state ran would never come.
	existing := slices.DeleteFunc(report, func(change apply.Change) bool { return change.Result == nil })
	return outcome, run.Wait.Ready(ctx, run.Client, existing)
}

func restartWorkload(ctx context.Context, c *cluster.Client, change apply.Change) (_ apply.Change, err error) {
	change.Action = apply.Update
	// In a preview, the state that listens may not have made it yet.
	if change.Live != nil || !c.IsDryRun() {
		change.Result, err = workload.Restart(ctx, c, change.Ref)
	}
	return change, err
}
