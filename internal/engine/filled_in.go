package engine

import (
	"reflect"
	"regexp"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// leaveFilledIn keeps body from undoing what the cluster has filled in.
func (s *set) leaveFilledIn(it *item, body object.Object, fields owner.ManagedFields) {
	previous := it.PreviousManifests
	// What Helm had given a value is the manager's by now. So the rest was empty in the release, or not there.
	if (it.TakesOver || s.isOfRelease()) && previous == nil && owner.ReleaseOf(it.Live) != "" {
		previous = []object.Object{it.Desired}
	}
	fields.LeavePlaceholders(body, previous)
	switch it.Ref.GroupKind() {
	case registry.Claim:
		if body.Get("spec", "volumeName") == "" { // which nobody can blank once it is bound
			delete(body.Map("spec"), "volumeName")
		}
	case registry.ServiceAccount:
		keepRegistrySecrets(body, it.Live)
	}
}

// registrySecret is the name that OpenShift gives to a ServiceAccount's Secret for its own registry.
var registrySecret = regexp.MustCompile(`-dockercfg-[a-z0-9]{5}$`)

// keepRegistrySecrets adds those to a ServiceAccount's imagePullSecrets, which an apply can only replace whole.
func keepRegistrySecrets(body, live object.Object) {
	const field = "imagePullSecrets"
	declared, isDeclared := body[field].([]any)
	actual, _ := live[field].([]any)
	var added, rest []any
	for _, item := range actual {
		reference, _ := item.(map[string]any)
		isGiven := slices.ContainsFunc(declared, func(each any) bool { return reflect.DeepEqual(each, item) })
		if registrySecret.MatchString(object.Object(reference).Text("name")) && !isGiven {
			added = append(added, item)
		} else {
			rest = append(rest, item)
		}
	}
	switch {
	case !isDeclared || added == nil:
	case slices.EqualFunc(declared, rest, reflect.DeepEqual): // in whatever order OpenShift has put them
		body[field] = actual
	default:
		body[field] = slices.Concat(declared, added)
	}
}
