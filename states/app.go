package states

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var appPresent = salt.Function{
	Name: "kubernetes.app_present",
	Doc: `Ensure that manifests are deployed as an app: a group of objects with a history.

The state applies the objects and waits until they are ready. Then it deletes the
objects that an earlier deploy had and that are no longer in the manifests.`,
	Example: `shop:
  kubernetes.app_present:
    - source: salt://shop/manifests
    - namespace: shop`,
	Params:   salt.List(param.AppName, param.DeployParams),
	Keywords: param.DeployKeywords,
	Effect:   salt.Previewable,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		watch := &watchRestarter{call: call}
		result, err := binding.DeployApp(ctx, call, call.Saltenv, watch.beforeWait)
		outcome := watch.added(describeApp(call, binding.AppID(call), result, false))
		return binding.WithTotals(call, outcome, result.Totals()), err
	},
}

func restartApp(ctx context.Context, call *salt.Call, a app.App) (any, error) {
	record, err := a.ReadRecord(ctx)
	if err != nil {
		return nil, err
	}
	found, err := a.Objects(ctx, record, app.Filter{})
	if err != nil {
		return nil, err
	}
	return restartFound(ctx, call, a.Engine, found)
}

var appAbsent = salt.Function{
	Name: "kubernetes.app_absent",
	Doc: `Ensure that an app's objects, and its history, are deleted.

The comment says what stays, and why.`,
	Example: `shop:
  kubernetes.app_absent:
    - namespace: shop`,
	Params:   param.RemovalParams,
	Keywords: salt.List(param.MaxDeletions),
	Effect:   salt.Previewable,
	Run: binding.With(binding.OpenApp, func(ctx context.Context, call *salt.Call, a app.App) (any, error) {
		a.Sequence = binding.SequenceOf(call)
		result, err := a.Remove(ctx, app.Filter{})
		return binding.WithTotals(call, describeApp(call, a.ID, result, true), result.Totals()), err
	}),
}

var appGroupPresent = salt.Function{
	Name: "kubernetes.app_group_present",
	Doc: `Ensure that each subdirectory of a source is an app, named GROUP-SUBDIRECTORY.

They are deployed in the order of their names. If all succeed, the group's apps
whose subdirectories are gone are deleted. The other arguments are for each app.`,
	Example: `platform:
  kubernetes.app_group_present:
    - source: salt://platform
    - namespace: platform`,
	Params: salt.List(
		param.AppName.WithHelp("The group's name."),
		param.Source.WithRequired(true).WithHelp("A directory, by `salt://` address or absolute path."),
		param.DeployParams.Without(param.Source, param.Manifest),
	),
	Keywords: param.DeployKeywords.Without(param.PluginKeywords, param.SourceHash, param.ApprovedPlan),
	Effect:   salt.Previewable,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		results, err := binding.DeployGroup(ctx, call, call.Saltenv)
		outcome, comments := salt.Outcome{Changes: map[string]any{}}, []string{}
		var all deploy.Result
		for _, each := range results {
			all.Applied, all.Hooks = slices.Concat(all.Applied, each.Applied, each.Deleted), append(all.Hooks, each.Hooks...)
			one := describeApp(call, each.ID, each.Result, each.IsGone)
			comments = append(comments, one.Comment)
			if len(one.Changes) > 0 {
				outcome.Changes[each.Name] = one.Changes
			}
			outcome.Undecided = outcome.Undecided || one.Undecided
		}
		outcome.Comment = cmp.Or(strings.Join(comments, "\n"), "The group has no apps")
		return binding.WithTotals(call, outcome, all.Totals()), err
	},
}

func describeApp(call *salt.Call, id deploy.ID, result deploy.Result, isRemoval bool) salt.Outcome {
	outcome := salt.Outcome{Changes: binding.DeployChanges(result, call.DryRun), Undecided: result.IsUndecided}
	verb := "deployed"
	if isRemoval {
		verb = "deleted"
	}
	switch isChanged := len(outcome.Changes) > 0; {
	case call.DryRun && (isChanged || outcome.Undecided):
		outcome.Comment = fmt.Sprintf("App %s would be %s", id, verb)
	case isRemoval && isChanged:
		outcome.Comment = fmt.Sprintf("App %s deleted", id)
	case isRemoval:
		outcome.Comment = fmt.Sprintf("App %s is already absent", id)
	case isChanged:
		outcome.Comment = fmt.Sprintf("App %s deployed as revision %d", id, result.Revision)
	default:
		outcome.Comment = fmt.Sprintf("App %s is up to date", id)
	}
	outcome.Comment = strings.Join(append([]string{outcome.Comment}, binding.DeployRemarks(call, result)...), "\n")
	return outcome
}
