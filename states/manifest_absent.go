package states

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var manifestAbsent = salt.Function{
	Name: "kubernetes.manifest_absent",
	Doc: `Ensure that the objects of manifests are deleted, with their dependents.

Reports only objects that existed. A kind that the cluster does not serve counts
as absent. Unless it is to wait, it only names the objects that finalizers hold.`,
	Example: `old-shop:
  kubernetes.manifest_absent:
    - source: salt://shop/manifests
    - namespace: shop`,
	Params: salt.List(
		stateName, param.Source, param.Manifest, param.Namespace, param.PropagationPolicy,
		param.GracePeriodSeconds, param.Template, param.TemplateContext,
	),
	Keywords:       param.DeleteKeywords,
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Run:            runManifestAbsent,
}

func runManifestAbsent(ctx context.Context, call *salt.Call) (any, error) {
	run, changes, err := binding.DeleteManifests(ctx, call, call.Saltenv)
	if run == nil {
		return nil, err
	}
	outcome := salt.Outcome{Comment: "Manifests deleted", Changes: binding.Done("deleted", changes)}
	if call.DryRun && err == nil {
		outcome = salt.Outcome{Comment: "Manifests would be deleted", Changes: binding.Predicted(changes)}
	}
	switch {
	case len(changes) == 0:
		outcome.Comment = binding.NoObjects
	case len(outcome.Changes) == 0:
		outcome.Comment = "Manifests already absent"
	}
	if terminating := changes.Terminating(); terminating != "" && (call.DryRun || !binding.Waits(call)) {
		outcome.Comment += "\nStill terminating: " + terminating
	}
	return outcome, err
}
