package kapp

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// scopingLabels are those that kapp adds to selectors and templates.
var scopingLabels = []string{prefix + "app", prefix + "association"}

// KeepLabels gives the selectors and templates of objects the labels that kapp has put into their live ones, which may
// be nil. Most selectors cannot change, and a changed template would restart its Pods.
func KeepLabels(objects, lives []object.Object) {
	for i, o := range objects {
		for _, path := range labelledPlaces(o) {
			for _, label := range scopingLabels {
				copyField(map[string]any(o), map[string]any(lives[i]), append(slices.Clone(path), label), false)
			}
		}
	}
	// A selector that can change must lose the label once a workload that it selects is new, and so does not have it.
	for i, o := range objects {
		selector := selectorOf(o)
		if len(selector) == 0 || registry.PodSpecOf(o) != nil {
			continue
		}
		for _, label := range scopingLabels {
			value := selectorOf(lives[i])[label]
			misses := func(workload object.Object) bool {
				labels := podLabelsOf(workload)
				return workload.Ref().Namespace == o.Ref().Namespace &&
					selects(selector, labels) && labels[label] != value
			}
			if value != nil && selector[label] == nil && !slices.ContainsFunc(objects, misses) {
				selector[label] = value
			}
		}
	}
}

func labelledPlaces(o object.Object) []object.Path {
	template := registry.For(o.Ref().GroupKind()).PodTemplate
	if template == nil {
		return nil
	}
	return []object.Path{
		slices.Concat(template, object.Path{"metadata", "labels"}),
		{"spec", "selector"}, {"spec", "selector", "matchLabels"},
		{"spec", "jobTemplate", "metadata", "labels"},
		{"spec", "volumeClaimTemplates", object.Every, "metadata", "labels"},
	}
}

func selectorOf(o object.Object) map[string]any {
	if o.Ref().GroupKind() == registry.Service {
		return o.Map("spec", "selector")
	}
	return o.Map("spec", "selector", "matchLabels")
}

func podLabelsOf(o object.Object) map[string]any {
	if at := registry.PodSpecOf(o); at != nil {
		return o.Map(slices.Concat(at[:len(at)-1], object.Path{"metadata", "labels"})...)
	}
	return nil
}

func selects(selector, labels map[string]any) bool {
	for key, value := range selector {
		if text, isText := value.(string); !isText || labels[key] != text {
			return false
		}
	}
	return true
}
