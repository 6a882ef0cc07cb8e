package engine

import (
	"maps"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// bodyOf returns what to apply to an object that has been read, which is not
// quite what was declared, and the record to plan that with.
func (s *set) bodyOf(it *item, record owner.ManagedFields) (object.Object, owner.ManagedFields) {
	body := it.Desired.Copy()
	s.dropIgnored(body, record)
	if s.Complete != nil {
		s.Complete(body, it.live)
	}
	if it.row.PodTemplate != nil {
		mirrorAccount(object.Object(body.Map(it.row.PodTemplate...)).Map("spec"))
	}
	if s.KeepUndeclaredKeys {
		var spared []owner.Conflict
		record, spared = record.KeepUndeclaredKeys(body)
		for _, shared := range spared {
			s.warn(it, shared.String()+" too, and has undeclared keys; they stay until the map changes")
		}
	}
	return body, record
}

// bodyOfNew is bodyOf for an object that is to be created, whatever exists now.
func (s *set) bodyOfNew(it *item) object.Object {
	nothing, _ := s.Manager.Read(nil) // which has no managedFields to be malformed
	body, _ := s.bodyOf(&item{Change: it.Change, row: it.row}, nothing)
	return body
}

// dropIgnored takes the ignored fields out of body. One that the manager
// owns keeps its live value instead, since leaving it out would delete it.
func (s *set) dropIgnored(body object.Object, record owner.ManagedFields) {
	if s.Ignore == nil {
		return
	}
	ref := body.Ref()
	for _, key := range []string{"annotations", "labels"} {
		if body.Map("metadata", key) == nil {
			body.Map("metadata")[key] = map[string]any{}
		}
	}
	body.Overlay(record.View(), s.Ignore)
	dropEmptyMetadata(body)
	// The object's address cannot be ignored.
	body["apiVersion"], body["kind"] = ref.APIVersion, ref.Kind
	metadata := map[string]any{"name": ref.Name}
	maps.Copy(metadata, body.Map("metadata"))
	if body["metadata"] = metadata; ref.Namespace != "" {
		metadata["namespace"] = ref.Namespace
	}
}

// mirrorAccount declares a Pod's ServiceAccount under both of its names. The
// server fills in each from the other, so one alone could never be dropped.
func mirrorAccount(podSpec map[string]any) {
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
	for _, a := range it.ambiguities {
		declared, live := it.Desired.Copy(), it.live
		if manifest.IsDataMap(it.Ref.GroupKind(), a.Path) { // of whose keys an apply removes only its own
			record, _ := it.writer().Read(it.live) // the plan reports what is malformed
			live = record.View().Copy()
			live.Overlay(nil, s.Ignore)
		}
		declared.Overlay(nil, s.Ignore)
		if err := manifest.Resolve(declared, live, []manifest.Ambiguity{a}, func(message string) { s.warn(it, message) }); err != nil {
			return err
		}
	}
	return nil
}
