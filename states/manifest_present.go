package states

import (
	"context"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var manifestPresent = salt.Function{
	Name: "kubernetes.manifest_present",
	Doc: `Ensure that the cluster holds the objects of manifests.

Reports each changed object, and the fields that differ. With test=True the
server validates everything in a dry run, and what it would reject fails.`,
	Example: `shop:
  kubernetes.manifest_present:
    - source: salt://shop/manifests
    - namespace: shop
    - template: jinja`,
	Params: salt.List(
		stateName, param.Source, param.Manifest, param.Namespace, param.FieldManager,
		param.ForceConflicts, param.Template, param.TemplateContext,
	),
	Keywords:       salt.List(param.IgnoreLabels, param.IgnoreAnnotations, param.IgnoreFields, param.ApplyKeywords),
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Run:            runManifestPresent,
}

func runManifestPresent(ctx context.Context, call *salt.Call) (any, error) {
	run, err := binding.NewApply(ctx, call, call.Saltenv)
	if err != nil {
		return nil, err
	}
	changes, err := run.Apply(ctx, run.Objects, run.Options)
	if err == nil {
		salt.Shared[appliedInRun](call.Job).warnOfConflicts(call, run, changes)
	}
	outcome := salt.Outcome{
		Comment: "Manifests applied via server-side apply", Changes: binding.Done("applied", changes),
	}
	if call.DryRun && err == nil {
		comment := "Manifests would be applied (server-side dry run)\n" + changes.Unvalidated()
		outcome = salt.Outcome{Comment: strings.TrimSpace(comment), Changes: binding.Predicted(changes)}
	}
	switch {
	case len(changes) == 0:
		outcome.Comment = binding.NoObjects
	case len(outcome.Changes) == 0:
		outcome.Comment = "Manifests already match desired state"
	}
	if err != nil {
		return outcome, err
	}
	for _, remark := range []string{changes.Autoscaled(), run.LeftOut()} {
		outcome.Comment = strings.TrimSpace(outcome.Comment + "\n" + remark)
	}
	if outcome, err = restartIfWatched(ctx, call, run.Client, changes, outcome); err != nil {
		return outcome, err
	}
	err = run.AwaitReady(ctx, changes)
	if err == nil && binding.Waits(call) && !call.DryRun && len(changes) > 0 {
		outcome.Comment += "\nAll are ready"
	}
	return outcome, err
}
