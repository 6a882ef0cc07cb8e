package engine

import (
	"maps"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// bodyOf returns what to apply to an object that has been read, which is not
// quite what was declared, and the managed fields to plan that with.
func (s *set) bodyOf(it *item, fields owner.ManagedFields) (object.Object, owner.ManagedFields) {
	body := it.Desired.Copy()
	s.dropIgnored(body, fields)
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
