package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// bodyOf returns what to apply to an object that has been read, which is not
// quite what was declared, and the managed fields to plan that with.
func (s *set) bodyOf(it *item, fields owner.ManagedFields) (object.Object, owner.ManagedFields) {
	body := it.Desired.Copy()
	s.dropIgnored(body, fields)
	s.leaveFilledIn(it, body, fields)
	if it.Complete != nil {
		it.Complete(body, it.Live)
	}
	if it.row.PodTemplate != nil {
		mirrorServiceAccount(object.Object(body.Map(it.row.PodTemplate...)).Map("spec"))
	}
	if it.KeepUndeclaredKeys {
		var kept []owner.Conflict
		fields, kept = fields.KeepUndeclaredKeys(body)
		for _, shared := range kept {
			s.warn(it, shared.String()+" too, and has undeclared keys; they stay until the map changes")
		}
	}
	return body, fields
}

// dropIgnored takes the ignored fields out of body. One that the manager
// owns keeps its live value instead, since leaving it out would delete it.
func (s *set) dropIgnored(body object.Object, fields owner.ManagedFields) {
	if s.Ignore == nil {
		return
	}
	ref := body.Ref()
	for _, key := range []string{"annotations", "labels"} {
		if body.Map("metadata", key) == nil {
			body.Map("metadata")[key] = map[string]any{}
		}
	}
	body.Overlay(fields.View(), s.Ignore)
	dropEmptyMetadata(body)
	// The object's address cannot be ignored.
	body["apiVersion"], body["kind"] = ref.APIVersion, ref.Kind
	metadata := map[string]any{"name": ref.Name}
	maps.Copy(metadata, body.Map("metadata"))
	if ref.Namespace != "" {
		metadata["namespace"] = ref.Namespace
	}
	body["metadata"] = metadata
}

// mirrorServiceAccount declares a Pod's ServiceAccount under both of its names. The
// server fills in each from the other, so one alone could never be dropped.
func mirrorServiceAccount(podSpec map[string]any) {
	const current, deprecated = "serviceAccountName", "serviceAccount"
	switch {
	case podSpec[current] != nil && podSpec[deprecated] == nil:
		podSpec[deprecated] = podSpec[current]
	case podSpec[current] == nil && podSpec[deprecated] != nil:
		podSpec[current] = podSpec[deprecated]
	}
}

// refuseMissing keeps a value that stands for a missing one from being written. The live object has been read.
func (s *set) refuseMissing(it *item) error {
	for _, a := range it.Ambiguities {
		declared, live := it.Desired.Copy(), it.Live
		if manifest.IsDataMap(it.Ref.GroupKind(), a.Path) { // an apply removes only the keys that its manager owns
			fields, _ := it.writer().Read(it.Live) // the plan reports what is malformed
			live = fields.View().Copy()
			live.Overlay(nil, s.Ignore)
		}
		declared.Overlay(nil, s.Ignore)
		warn := func(message string) { s.warn(it, message) }
		if err := manifest.Resolve(declared, live, []manifest.Ambiguity{a}, warn); err != nil {
			return err
		}
	}
	return nil
}

// refuseEmptying keeps a planned write from emptying a Secret's value. Empty text is what pillar.get gives for a
// missing key, and after a template or a chart nothing tells that from text that is meant to be empty.
func (s *set) refuseEmptying(it *item) error {
	if s.IsStored || it.Ref.GroupKind() != registry.Secret {
		return nil
	}
	declared := it.body.Map("data")
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		if object.IsBlank(declared[key]) && it.Live.Text("data", key) != "" {
			return fmt.Errorf("data.%s would be emptied, as it is by a missing pillar value; supply the value or, "+
				"if it is to be empty, first remove the key with secret_data_absent", key)
		}
	}
	return nil
}

// unwantedKeys returns the chains of keys that o has, body lacks, and Handling.Unwanted rules out.
func (it *item) unwantedKeys(o, body object.Object) (unwanted [][]string) {
	for _, chain := range it.Unwanted {
		parent := chain[:max(len(chain)-1, 1)]
		for key, value := range o.Map(parent...) {
			if (len(chain) == 1 || key == chain[len(chain)-1]) && value != nil && body.Map(parent...)[key] == nil {
				unwanted = append(unwanted, append(slices.Clone(parent), key))
			}
		}
	}
	return unwanted
}

// removalOf returns a merge patch.
func removalOf(unwanted [][]string) object.Object {
	patch := object.Object{}
	for _, keys := range unwanted {
		patch.Set(nil, keys...)
	}
	return patch
}

// remove deletes a key, and the maps that this leaves empty, as the server would.
func remove(m map[string]any, keys []string) {
	inner, _ := m[keys[0]].(map[string]any)
	if len(keys) > 1 {
		remove(inner, keys[1:])
	}
	if len(keys) == 1 || len(inner) == 0 {
		delete(m, keys[0])
	}
}

// dryRunRemoval takes the unwanted keys out of the item's predicted result, if the
// server would let them go.
func (s *set) dryRunRemoval(ctx context.Context, it *item, body object.Object) error {
	unwanted := it.unwantedKeys(it.Result, body)
	if unwanted == nil {
		return nil
	}
	for _, keys := range unwanted {
		remove(it.Result, keys)
	}
	_, err := s.Client.DryRun().Merge(ctx, it.Resource, it.Ref, removalOf(unwanted), string(s.Manager))
	return err
}

// removeUnwanted removes the unwanted keys from an object that has just been applied. An apply
// cannot, since it removes only what its manager alone owns.
func (s *set) removeUnwanted(ctx context.Context, it *item) error {
	unwanted := it.unwantedKeys(it.Result, it.body)
	if unwanted == nil {
		return nil
	}
	result, err := s.Client.Merge(ctx, it.Resource, it.Ref, removalOf(unwanted), string(s.Manager))
	if err == nil {
		it.Result = result
	}
	return err
}
