package redact

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Message is text for people inside returned data. It is scrubbed even where the data around it is not.
type Message string

// ByField returns a copy of a function's result in which the secret fields of objects are hidden, and
// each Message is scrubbed. All other text stays as it is, since states and templates build on it.
func (s *Secrets) ByField(result any) any { return s.hide(result, false) }

// ByValue is ByField, and also hides the set's values in every text but keys and the addresses of objects.
func (s *Secrets) ByValue(result any) any { return s.hide(result, true) }

func (s *Secrets) hide(tree any, byValue bool) any {
	switch v := tree.(type) {
	case Message:
		return s.Scrub(string(v))
	case python.Map:
		hidden := slices.Clone(v)
		for i, entry := range v {
			hidden[i].Value = s.hide(entry.Value, byValue)
		}
		return hidden
	case []any:
		hidden := make([]any, len(v))
		for i, item := range v {
			hidden[i] = s.hide(item, byValue)
		}
		return hidden
	case map[string]any:
		return s.hideInMap(v, byValue)
	}
	if byValue {
		return s.ScrubValues(tree)
	}
	return tree
}

func (s *Secrets) hideInMap(m object.Object, byValue bool) map[string]any {
	isObject := m.Text("apiVersion") != "" && m.Text("kind") != "" && m.Map("metadata") != nil
	switch {
	case isObject && byValue:
		return s.Redact(m)
	case isObject:
		return s.WithoutFields(m)
	}
	hidden := make(map[string]any, len(m))
	for key, item := range m {
		hidden[key] = s.hide(item, byValue)
	}
	return hidden
}
