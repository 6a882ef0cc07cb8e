package redact

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// HideAlso makes more fields secret, in the objects that the set meets from now on.
func (s *Secrets) HideAlso(fields func(o object.Object) []object.Path) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, fields)
}

// HidePaths is HideAlso for fields of any kind of object.
func (s *Secrets) HidePaths(paths []object.Path) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range paths {
		if !slices.ContainsFunc(s.paths, func(known object.Path) bool { return slices.Equal(known, path) }) {
			s.paths = append(s.paths, path)
		}
	}
}

// Paths returns those that HidePaths has been given.
func (s *Secrets) Paths() []object.Path {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.paths)
}

// Fields returns the paths to the fields of o that must never be shown.
func (s *Secrets) Fields(o object.Object) []object.Path {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths := append(fieldsOfKind(o), s.paths...)
	for _, rule := range s.rules {
		paths = append(paths, rule(o)...)
	}
	return paths
}

func fieldsOfKind(o object.Object) []object.Path {
	paths := registry.For(o.Ref().GroupKind()).Secret
	if paths == nil {
		return nil
	}
	return append(slices.Clone(paths),
		object.Path{"metadata", "annotations", object.LastApplied},
		object.Path{"metadata", "annotations", "kapp.k14s.io/original"},
		// saltext-kubernetes stores its command line here, arguments included.
		object.Path{"metadata", "annotations", "kubernetes.io/change-cause"})
}

// Learn adds the secret values of o, if it has any, to the set.
func (s *Secrets) Learn(o object.Object) {
	for _, value := range valuesOf(o, s.Fields(o)) {
		s.Add(value)
	}
}

// LearnData adds the values in a tree that is meant for a Secret's data, except those that are public.
func (s *Secrets) LearnData(tree any, public ...string) {
	for _, value := range valuesIn(tree, public...) {
		s.Add(value)
	}
}

// WithoutFields returns a copy of o with its secret fields hidden.
func (s *Secrets) WithoutFields(o object.Object) object.Object {
	o = o.Copy()
	visitFields(o, s.Fields(o), func(parent map[string]any, key string) { parent[key] = Hidden })
	return o
}

// Redact is WithoutFields, and also hides the set's values wherever else they are, but in the object's address.
func (s *Secrets) Redact(o object.Object) object.Object {
	if o == nil {
		return nil
	}
	shown := object.Object(s.ScrubValues(map[string]any(s.WithoutFields(o))).(map[string]any))
	for _, keys := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "namespace"}, {"metadata", "name"}} {
		if value := o.Get(keys...); value != nil {
			shown.Set(value, keys...)
		}
	}
	return shown
}

// visitFields takes a whole list where a path ends at one of its items.
func visitFields(o object.Object, fields []object.Path, visit func(parent map[string]any, key string)) {
	for _, path := range fields {
		path.Visit(o, visit)
		if len(path) > 1 {
			path[:len(path)-1].Visit(o, func(parent map[string]any, key string) {
				if _, isList := parent[key].([]any); isList {
					visit(parent, key)
				}
			})
		}
	}
}

// ShortValues hides, in a message about o, those of its secret values that are
// too short for the set, where they stand as whole words.
func (s *Secrets) ShortValues(o object.Object, message string) string {
	message = s.Scrub(message) // first, or a short value could break up a longer one
	for _, value := range valuesOf(o, s.Fields(o)) {
		// The word None stays, since the error about a missing value needs it.
		if value == "" || len(value) >= minLength || strings.TrimSpace(value) == python.NoneText {
			continue
		}
		// A value that is not UTF-8 is no pattern, but cannot stand in a message either.
		if word, err := regexp.Compile(`(^|\W)` + regexp.QuoteMeta(value) + `(\W|$)`); err == nil {
			// A match uses up the space before the next word, which the second pass gets.
			for range 2 {
				message = word.ReplaceAllString(message, "${1}"+Hidden+"${2}")
			}
		}
	}
	return message
}

// valuesOf returns the texts in and below some fields of o.
func valuesOf(o object.Object, fields []object.Path) (values []string) {
	visitFields(o, fields, func(parent map[string]any, key string) {
		values = append(values, valuesIn(parent[key], o.Ref().Namespace, o.Ref().Name)...)
	})
	return values
}

// valuesIn returns the texts in a tree as they are written and, for those that are base64, decoded. It
// leaves out the public ones, such as a Secret's own name, which would be blanked out in every message.
func valuesIn(tree any, public ...string) (values []string) {
	for _, text := range textsIn(tree) {
		if slices.Contains(public, text) {
			continue
		}
		values = append(values, text)
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err == nil && !slices.Contains(public, string(decoded)) {
			values = append(values, string(decoded))
		}
	}
	return values
}

func textsIn(tree any) (texts []string) {
	switch v := tree.(type) {
	case string:
		return []string{v}
	case int64, float64:
		return []string{fmt.Sprint(v)}
	case map[string]any:
		return textsIn(slices.Collect(maps.Values(v)))
	case []any:
		for _, item := range v {
			texts = append(texts, textsIn(item)...)
		}
	}
	return texts
}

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
		return python.List(v, func(item any) any { return s.hide(item, byValue) })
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
