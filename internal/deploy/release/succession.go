package release

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/diff"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// Helm 3 writes with patches. An apply drops none of the fields that those own, so they are
// handed to Helm's applying manager first. A dry run cannot do that, and is therefore given
// the very patch that Helm 3 would send, which has the same result.

// needsSuccession reports an object that changes, and has fields that another Helm owns in a way that an apply cannot drop.
func needsSuccession(former engine.Change, desired object.Object) bool {
	owners, _ := owner.Helm.Read(former.Live) // the engine reports what is malformed
	return owners.HasHelmUpdates() && hash(withoutNamespace(former.Desired)) != hash(withoutNamespace(desired))
}

func withoutNamespace(o object.Object) object.Object {
	o = o.Copy()
	delete(o.Map("metadata"), "namespace")
	return o
}

func (t *transition) forecastByPatch(ctx context.Context, former engine.Change, document manifest.Document) (engine.Change, error) {
	change := former
	change.Origin, change.Desired, change.Result = document.Origin, document.Object(), nil
	if change.Err = t.options.Admit(change.Live, &engine.Handling{}); change.Err == nil {
		change.Err = manifest.Resolve(document.Object(), change.Live, document.Ambiguities, func(string) {}) // the write warns
	}
	if change.Err == nil {
		change.Result, change.Err = t.dryPatch(ctx, former, change.Desired)
	}
	if t.options.Replace && apierrors.IsInvalid(change.Err) {
		why := engine.WhyIrreplaceable(change.Live, change.Desired)
		if why == "" {
			change.Action = engine.Replace
			return change, nil
		}
		change.Err = fmt.Errorf("%w; %s", change.Err, why)
	}
	if change.Err != nil {
		return change, fmt.Errorf("%s (%s): %s\nNothing was applied.", change.Ref, change.Origin, change.Cause()) //nolint:staticcheck,revive // as the engine words it
	}
	before, after := change.Sides()
	if change.Diff = diff.Objects(before, after, t.Client.Secrets()); change.Diff != "" {
		change.Action = engine.Update
	}
	return change, nil
}

func (t *transition) dryPatch(ctx context.Context, former engine.Change, desired object.Object) (object.Object, error) {
	owners, err := owner.Helm.Read(former.Live)
	if err != nil {
		return nil, err
	}
	// All three sides are of the live object's version, and lack what the engine would leave alone.
	side := func(o object.Object) []byte {
		o = withoutNamespace(o)
		o.Overlay(nil, t.options.Ignore)
		o.DropServerFields()
		if o["apiVersion"] = former.Resource.APIVersion; owners.IsAutoscaled() {
			delete(o.Map("spec"), "replicas")
		}
		data, _ := json.Marshal(o) // it came from JSON
		return data
	}
	patch, err := threeWayPatch(former.Live.Ref(), side(former.Desired), side(desired), side(former.Live))
	if err != nil {
		return nil, err
	}
	return t.Client.DryRun().Patch(ctx, former.Resource, former.Ref, patch)
}

func threeWayPatch(ref object.Ref, former, desired, live []byte) (kube.Patch, error) {
	patch := kube.Patch{Type: types.StrategicMergePatchType, Manager: string(owner.Helm)}
	model, unknown := scheme.Scheme.New(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
	if unknown != nil {
		body, err := jsonmergepatch.CreateThreeWayJSONMergePatch(former, desired, live)
		patch.Type, patch.Body = types.MergePatchType, json.RawMessage(body)
		return patch, err
	}
	rules, err := strategicpatch.NewPatchMetaFromStruct(model)
	if err != nil {
		return patch, err
	}
	body, err := strategicpatch.CreateThreeWayMergePatch(former, desired, live, rules, true)
	patch.Body = json.RawMessage(body)
	return patch, err
}

func (t *transition) succeedFormerHelms(ctx context.Context) error {
	for _, document := range t.desired {
		former := t.formerOf(document.Object())
		if !needsSuccession(former, document.Object()) {
			continue
		}
		if err := lease.Check(ctx); err != nil {
			return err
		}
		succeed := func(owners owner.ManagedFields) (object.Object, error) {
			return owners.MigrateHelmUpdates(former.Desired)
		}
		if err := engine.EditOwners(ctx, t.Client, former.Resource, former.Ref, owner.Helm, succeed); err != nil {
			return kube.Explain(former.Ref, "take over from Helm 3", err)
		}
	}
	return nil
}
