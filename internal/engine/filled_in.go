package engine

import (
	"context"
	"reflect"
	"regexp"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// previousOf returns the manifests by which an item's placeholders are known.
func (s *set) previousOf(it *item) []object.Object {
	// What Helm had given a value is the manager's by now. So the rest was empty in the release, or not there.
	if it.PreviousManifests == nil && (it.TakesOver || s.isOfRelease()) && owner.ReleaseOf(it.Live) != "" {
		return []object.Object{it.Desired}
	}
	return it.PreviousManifests
}

// leaveFilledIn keeps body from undoing what the cluster has filled in.
func (s *set) leaveFilledIn(it *item, body object.Object, fields owner.ManagedFields) {
	it.FilledIn = fields.LeavePlaceholders(body, s.previousOf(it))
	switch it.Ref.GroupKind() {
	case registry.Claim: // in which nobody can undo these, so it takes no revision to know them
		for key, empty := range map[string]any{"volumeName": "", "storageClassName": nil} {
			if declared, isDeclared := body.Map("spec")[key]; isDeclared && declared == empty && it.Live.Text("spec", key) != "" {
				body.Set(it.Live.Get("spec", key), "spec", key)
			}
		}
	case registry.ServiceAccount:
		keepRegistrySecrets(body, it.Live)
	}
}

// planWithPlaceholdersFilled reports that only those have made an update immutable, as a Pod's empty nodeName does.
// The item then has its plan.
func (s *set) planWithPlaceholdersFilled(
	ctx context.Context, it *item, body object.Object, fields owner.ManagedFields,
) bool {
	filled, trial := body.Copy(), *it
	if !fields.FillPlaceholders(filled, s.previousOf(it)) ||
		s.planByDryRun(ctx, &trial, filled, fields) != nil || trial.Action == Replace {
		return false
	}
	*it = trial
	return true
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
