package kapp

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A path is an object.Path, as kapp writes one.
type path object.Path

func (p *path) UnmarshalJSON(data []byte) error {
	var steps []any
	if err := json.Unmarshal(data, &steps); err != nil {
		return errors.New("a path must be a list")
	}
	for _, step := range steps {
		fields, _ := step.(map[string]any)
		index, isIndex := fields["index"].(float64)
		switch key, isKey := step.(string); {
		case isKey:
			*p = append(*p, key)
		case isIndex:
			*p = append(*p, strconv.Itoa(int(index)))
		case fields["allIndexes"] == true:
			*p = append(*p, object.Every)
		default:
			return errors.New("a step of a path must be a key, {index: N} or {allIndexes: true}")
		}
	}
	return nil
}

// matchers match an object that any of them does.
type matchers []matcher

type matcher struct {
	AllMatcher               *struct{}                               `json:",omitempty"`
	CustomResourceMatcher    *struct{}                               `json:",omitempty"`
	AnyMatcher               *struct{ Matchers matchers }            `json:",omitempty"`
	AndMatcher               *struct{ Matchers matchers }            `json:",omitempty"`
	NotMatcher               *struct{ Matcher matcher }              `json:",omitempty"`
	APIGroupKindMatcher      *struct{ APIGroup, Kind string }        `json:",omitempty"`
	APIVersionKindMatcher    *struct{ APIVersion, Kind string }      `json:",omitempty"`
	KindNamespaceNameMatcher *struct{ Kind, Namespace, Name string } `json:",omitempty"`
	HasAnnotationMatcher     *struct{ Keys []string }                `json:",omitempty"`
	HasNamespaceMatcher      *struct{ Names []string }               `json:",omitempty"`
	EmptyFieldMatcher        *struct{ Path path }                    `json:",omitempty"`
}

func (all matchers) match(o object.Object) bool {
	return slices.ContainsFunc(all, func(m matcher) bool { return m.match(o) })
}

// problem names what is not supported, or is empty.
func (all matchers) problem() string {
	if len(all) == 0 {
		return "no resource matcher"
	}
	for _, m := range all {
		var inner matchers
		switch {
		case m == matcher{}:
			return "an unknown resource matcher"
		case m.AnyMatcher != nil:
			inner = m.AnyMatcher.Matchers
		case m.AndMatcher != nil:
			inner = m.AndMatcher.Matchers
		case m.NotMatcher != nil:
			inner = matchers{m.NotMatcher.Matcher}
		default:
			continue
		}
		if problem := inner.problem(); problem != "" {
			return problem
		}
	}
	return ""
}

func (m matcher) match(o object.Object) bool {
	switch ref := o.Ref(); {
	case m.AnyMatcher != nil:
		return m.AnyMatcher.Matchers.match(o)
	case m.AndMatcher != nil:
		return !slices.ContainsFunc(m.AndMatcher.Matchers, func(m matcher) bool { return !m.match(o) })
	case m.NotMatcher != nil:
		return !m.NotMatcher.Matcher.match(o)
	case m.APIGroupKindMatcher != nil:
		return m.APIGroupKindMatcher.APIGroup == ref.GroupKind().Group && m.APIGroupKindMatcher.Kind == ref.Kind
	case m.APIVersionKindMatcher != nil:
		return m.APIVersionKindMatcher.APIVersion == ref.APIVersion && m.APIVersionKindMatcher.Kind == ref.Kind
	case m.KindNamespaceNameMatcher != nil:
		wanted := m.KindNamespaceNameMatcher
		return wanted.Kind == ref.Kind && wanted.Namespace == ref.Namespace &&
			(wanted.Name == ref.Name || wanted.Name == Unversioned(o).Name)
	case m.HasAnnotationMatcher != nil:
		isMissing := func(key string) bool { return o.Get("metadata", "annotations", key) == nil }
		return !slices.ContainsFunc(m.HasAnnotationMatcher.Keys, isMissing)
	case m.HasNamespaceMatcher != nil:
		names := m.HasNamespaceMatcher.Names
		return ref.Namespace != "" && (len(names) == 0 || slices.Contains(names, ref.Namespace))
	case m.CustomResourceMatcher != nil:
		return registry.IsCustom(ref.GroupKind())
	case m.EmptyFieldMatcher != nil:
		return !ready.IsTruthy(o.Get(m.EmptyFieldMatcher.Path...))
	default:
		return m.AllMatcher != nil
	}
}
