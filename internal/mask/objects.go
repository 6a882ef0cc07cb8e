package mask

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// HideAlso makes more fields secret, in the objects that the set meets from now on.
func (s *Secrets) HideAlso(fields func(o object.Object) []object.Path) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, fields)
}

// Fields returns the paths to the fields of o that must never be shown.
func (s *Secrets) Fields(o object.Object) []object.Path {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths := fieldsOfKind(o)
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

// Redact returns o with its secret fields hidden. It does not change o.
func Redact(o object.Object) object.Object {
	paths := fieldsOfKind(o)
	if paths != nil {
		o = o.Copy()
	}
	for _, path := range paths {
		path.Visit(o, func(parent map[string]any, key string) { parent[key] = Hidden })
	}
	return o
}

// ShortValues hides, in a message about o, those of its secret values that are
// too short for a Secrets set, where they stand as whole words.
func ShortValues(o object.Object, message string) string {
	for _, value := range valuesOf(o, fieldsOfKind(o)) {
		if value == "" || len(value) >= minLength {
			continue
		}
		// A value that is not UTF-8 is no pattern, but cannot stand in a message either.
		if word, err := regexp.Compile(`(^|\W)` + regexp.QuoteMeta(value) + `(\W|$)`); err == nil {
			message = word.ReplaceAllString(message, "${1}"+Hidden+"${2}")
		}
	}
	return message
}

// valuesOf returns the texts in and below some fields of o, as they are written
// and, for those that are base64, decoded.
func valuesOf(o object.Object, fields []object.Path) []string {
	var values []string
	// A value that repeats the object's address is public, and hiding it would
	// blank out that address in every message.
	isPublic := func(value string) bool { return value == o.Ref().Namespace || value == o.Ref().Name }
	for _, path := range fields {
		path.Visit(o, func(parent map[string]any, key string) {
			for _, text := range slices.DeleteFunc(textsIn(parent[key]), isPublic) {
				values = append(values, text)
				if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && !isPublic(string(decoded)) {
					values = append(values, string(decoded))
				}
			}
		})
	}
	return values
}

func textsIn(tree any) (texts []string) {
	switch v := tree.(type) {
	case string:
		return []string{v}
	case map[string]any:
		return textsIn(slices.Collect(maps.Values(v)))
	case []any:
		for _, item := range v {
			texts = append(texts, textsIn(item)...)
		}
	}
	return texts
}
