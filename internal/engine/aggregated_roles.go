package engine

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// orderAggregatedRoles has each aggregated ClusterRole deleted before the roles that it gathers. When one of those
// goes, the controller applies the remaining rules to it, which creates it anew if it has just gone too.
func (s *set) orderAggregatedRoles() {
	roles := s.filter(func(it *item) bool { return it.Ref.GroupKind() == registry.ClusterRole })
	aggregated := filter(roles, func(it *item) bool { return it.Live.Get("aggregationRule") != nil })
	for range aggregated { // as long as a chain of them can be
		for _, it := range aggregated {
			for _, part := range filter(roles, it.aggregates) {
				it.stage.ofRole = min(it.stage.ofRole, part.stage.ofRole-1)
			}
		}
	}
}

func (it *item) aggregates(role *item) bool {
	has := labels.Set((&unstructured.Unstructured{Object: role.Live}).GetLabels())
	return slices.ContainsFunc(it.Live.Items("aggregationRule", "clusterRoleSelectors"), func(given object.Object) bool {
		var typed metav1.LabelSelector
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(given, &typed) // the server has validated it
		selector, err := metav1.LabelSelectorAsSelector(&typed)
		return err == nil && role != it && selector.Matches(has)
	})
}
