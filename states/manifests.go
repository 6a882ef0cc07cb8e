package states

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var manifestPresent = salt.Function{
	Name: "kubernetes.manifest_present",
	Doc: `Ensure that the objects in manifests exist as declared, with a server-side apply.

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
	var applied engine.Changes
	outcome, err := binding.WithSharedReads(call, func() (any, error) {
		changes, _, err := run.ApplyIfApproved(ctx, call)
		if applied = nil; err == nil {
			applied = changes
		}
		return finishApply(ctx, call, run, changes, err)
	})
	salt.Shared[appliedInRun](call.Job).warnOfConflicts(call, run, applied)
	return outcome, err
}

// finishApply restarts and waits, unless the apply has ended in err.
func finishApply(ctx context.Context, call *salt.Call, run *binding.Run, changes engine.Changes, err error) (any, error) {
	outcome := describeChanges("applied", changes, call.DryRun && err == nil, comments{
		done:      "Manifests applied via server-side apply",
		predicted: strings.TrimSpace("Manifests would be applied (server-side dry run)\n" + changes.Unvalidated()),
		same:      "Manifests already match desired state",
	})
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
	return binding.WithTotals(call, outcome, changes.Totals()), err
}

// appliedInRun records what each state of a run has applied. Manifest states share
// one manager, so the server sees no conflict when two of them disagree.
type appliedInRun struct{ latest sync.Map }

type managedObject struct {
	server  string
	manager owner.Manager
	object  object.Ref
}

type applied struct {
	state   string
	desired object.Object
}

func (c *appliedInRun) warnOfConflicts(call *salt.Call, run *binding.Run, changes engine.Changes) {
	for _, change := range changes {
		key := managedObject{run.Client.Server(), run.Options.Manager, change.Ref.Identity()}
		previous, _ := c.latest.Swap(key, applied{call.Subject, change.Desired})
		other, ok := previous.(applied)
		if ok && other.state != call.Subject && !reflect.DeepEqual(other.desired, change.Desired) {
			call.Warn(fmt.Sprintf("%s is also applied, differently, by the state '%s'; each will undo the other on every run", change.Ref, other.state))
		}
	}
}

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
	run, err := binding.NewNaming(ctx, call, call.Saltenv)
	if err != nil {
		return nil, err
	}
	return binding.WithSharedReads(call, func() (any, error) { return ensureDeleted(ctx, call, run) })
}

func ensureDeleted(ctx context.Context, call *salt.Call, run *binding.Run) (any, error) {
	changes, err := run.DeleteAll(ctx, call)
	outcome := describeChanges("deleted", changes, call.DryRun && err == nil, comments{
		done: "Manifests deleted", predicted: "Manifests would be deleted", same: "Manifests already absent",
	})
	if terminating := changes.Terminating(); terminating != "" && (call.DryRun || !binding.Waits(call)) {
		outcome.Comment += "\nStill terminating: " + terminating
	}
	return binding.WithTotals(call, outcome, changes.Totals()), err
}
