package states

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

var releasePresent = salt.Function{
	Name: "kubernetes.helm_release_present",
	Doc: `Ensure that a chart is installed as a Helm release with these values, and undo drift in its objects.

A change to the chart, the values or the rendered objects makes a new revision. The helm
program can work on the same release. test=True shows each object's diff, and runs no hook.`,
	Example: `web:
  kubernetes.helm_release_present:
    - chart: salt://charts/web
    - namespace: shop
    - values:
        replicas: 3`,
	Params:   param.ReleaseParams,
	Keywords: param.ReleaseKeywords,
	Effect:   salt.Previewable,
	Run: binding.With(binding.OpenRelease, func(ctx context.Context, call *salt.Call, r release.Release) (any, error) {
		watch := &watchRestarter{call: call}
		result, err := binding.DeployRelease(ctx, call, r, watch.beforeWait)
		outcome := watch.added(describeRelease(call, r, result, "is up to date"))
		return binding.WithTotals(call, outcome, result.Totals()), err
	}),
}

var releaseAbsent = salt.Function{
	Name: "kubernetes.helm_release_absent",
	Doc: `Ensure that a Helm release is uninstalled, with its history.

What holds data stays, unless prune_data is set. The comment says what stays, and why.`,
	Example: `web:
  kubernetes.helm_release_absent:
    - namespace: shop`,
	Params:   param.UninstallParams,
	Keywords: salt.List(param.MaxDeletions),
	Effect:   salt.Previewable,
	Run: binding.With(binding.OpenRelease, func(ctx context.Context, call *salt.Call, r release.Release) (any, error) {
		r.Sequence = binding.SequenceOf(call)
		result, err := r.Remove(ctx)
		return binding.WithTotals(call, describeRelease(call, r, result, "is already absent"), result.Totals()), err
	}),
}

func restartRelease(ctx context.Context, call *salt.Call, r release.Release) (any, error) {
	history, err := r.ReadHistory(ctx)
	if err != nil {
		return nil, err
	}
	found, err := r.Objects(ctx, history.Latest())
	if err != nil {
		return nil, err
	}
	return restartFound(ctx, call, r.Engine, found)
}

var releaseVerbs = map[hook.Operation]string{
	hook.Install: "installed", hook.Upgrade: "upgraded", hook.Delete: "uninstalled", "": "repaired",
}

// describeRelease says idle of one that has no changes.
func describeRelease(call *salt.Call, r release.Release, result deploy.Result, idle string) salt.Outcome {
	var operation hook.Operation
	if result.Summary != nil {
		operation = result.Summary.Operation
	}
	changes, summary := binding.DeployChanges(result, call.DryRun), releaseVerbs[operation]
	hasDrifted := slices.ContainsFunc(result.Applied, func(change engine.Change) bool {
		return change.Action != engine.Unchanged
	})
	if operation == "" && !hasDrifted {
		summary = "pruned"
	}
	switch {
	case len(changes) == 0:
		summary = idle
	case call.DryRun:
		summary = "would be " + summary
	case operation != "" && operation != hook.Delete:
		summary += fmt.Sprintf(" as revision %d", result.Revision)
	case operation == "" && hasDrifted:
		summary += fmt.Sprintf(": objects had drifted from revision %d", result.Revision)
	}
	lines := append([]string{fmt.Sprintf("Release %s %s", r, summary)}, binding.DeployRemarks(call, result)...)
	return salt.Outcome{Changes: changes, Comment: strings.Join(lines, "\n")}
}
