package modules

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var planName = salt.Optional("name", salt.Name,
	"The name of the app or, with `chart`, of the release. Without one the plan is that of `kubernetes.apply`.")

var planFunction = salt.Function{
	Name: "kubernetes.plan",
	Doc: `Return what a deploy would do, with a digest to give it as approved_plan.

It takes the arguments of kubernetes.deploy_app, of the state helm_release_present or
of kubernetes.apply. Returns {digest, totals, changes, hooks, hook_content,
checked_by_server, remarks}. The rights to read are enough.`,
	Example: "salt deployer kubernetes.plan shop source=salt://shop/manifests namespace=shop",
	Params:  salt.List(planName),
	Effect:  salt.ReadOnly,
	Choose:  plannerOf,
}

// plannerOf returns a function that has the parameters of the deploy that is meant.
func plannerOf(given python.Map) salt.Function {
	params, preview := salt.List(planName, applyFunction.Params, applyFunction.Keywords), planApply
	switch {
	case given.Has(param.HelmChart.Name):
		params, preview = salt.List(param.ReleaseParams, param.ReleaseKeywords, param.Saltenv), planRelease
	case given.Get(planName.Name) != nil:
		params, preview = salt.List(deployApp.Params, deployApp.Keywords), planApp
	}
	return salt.Function{
		Name: "kubernetes.plan", Params: params[:1], Keywords: params[1:], Effect: salt.ReadOnly,
		Run: func(ctx context.Context, call *salt.Call) (any, error) {
			call.DryRun = true
			result, err := preview(ctx, call)
			if err != nil {
				return nil, err
			}
			return describePlan(call, result), nil
		},
	}
}

func planApply(ctx context.Context, call *salt.Call) (result deploy.Result, err error) {
	run, err := binding.NewApply(ctx, call, param.Saltenv.Of(call))
	if err != nil {
		return result, err
	}
	result.Applied, result.Digest, err = run.ApplyIfApproved(ctx, call)
	result.Remarks = []string{run.LeftOut()}
	return result, err
}

func planApp(ctx context.Context, call *salt.Call) (deploy.Result, error) {
	return binding.DeployApp(ctx, call, param.Saltenv.Of(call), nil)
}

func planRelease(ctx context.Context, call *salt.Call) (deploy.Result, error) {
	r, err := binding.OpenRelease(call)
	if err != nil {
		return deploy.Result{}, err
	}
	call.Saltenv = param.Saltenv.Of(call)
	return binding.DeployRelease(ctx, call, r, nil)
}

func describePlan(call *salt.Call, result deploy.Result) python.Map {
	all, changes := slices.Concat(result.Applied, result.Deleted), python.Map{}
	for _, change := range all {
		described := python.Dict("action", change.Action.String())
		switch change.Action {
		case engine.Unchanged:
			continue
		case engine.Create:
			described = described.With("content", map[string]any(change.Desired))
		case engine.Update, engine.Replace:
			described = described.With("diff", change.Diff)
		}
		changes = changes.With(change.Ref.Key(), described)
	}
	for _, ref := range result.Released {
		changes = changes.With(ref.Key(), python.Dict("action", "release"))
	}
	remarks := binding.DeployRemarks(call, result)
	if uncovered := result.Digest.Uncovered; uncovered != nil {
		remarks = append(remarks, uncoveredRemark(uncovered))
	}
	manifests := python.List(result.HookManifests, func(o object.Object) map[string]any {
		call.Job.Secrets.Learn(o)
		return o
	})
	plan := python.Dict(
		"digest", result.Digest.String(), "totals", describeTotals(result.Totals()), "changes", changes,
		"hooks", texts(result.Hooks), "hook_content", manifests,
		"checked_by_server", all.Unchecked() == "", "remarks", texts(remarks),
	)
	if summary := binding.DeployChanges(deploy.Result{Summary: result.Summary}, true)["release"]; summary != nil {
		plan = plan.With("release", summary)
	}
	return plan
}

func uncoveredRemark(refs []object.Ref) string {
	return "The digest leaves out the secret values of " + engine.Enumerate(refs, len(refs)) +
		", as there is no key yet to hide them with; the setting " + binding.PlanKeySetting + " gives it one"
}

func describeTotals(t engine.Totals) python.Map {
	return python.Dict("create", t.Create, "update", t.Update, "replace", t.Replace, "delete", t.Delete, "hooks", t.Hooks)
}
