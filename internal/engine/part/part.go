// Package part builds the edits of the states that manage only a part of an object, such as its labels or a container's
// variables. It knows nothing of Salt, and never uses the network.
package part

import (
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Metadata returns the place of an object's labels or annotations, or of its Pod template's.
func Metadata(ref object.Ref, field string, ofTemplate bool) (object.Path, error) {
	if !ofTemplate {
		return object.Path{"metadata", field}, nil
	}
	template := registry.For(ref.GroupKind()).PodTemplate
	if template == nil {
		return nil, fmt.Errorf("a %s has no Pod template that is known here; use fields_present", ref.Kind)
	}
	return slices.Concat(template, object.Path{"metadata", field}), nil
}
