package engine

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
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
		selector := kube.LabelSelector(given)
		return selector != nil && role != it && selector.Matches(has)
	})
}
