package order

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// An operation is what the graph orders.
type operation struct{ verb, gerund string }

var upsert, remove = operation{"upsert", "upserting"}, operation{"delete", "deleting"}

var changeRule = regexp.MustCompile(`^\s*(upsert|delete)\s+(after|before)\s+(upserting|deleting)\s+(\S+)\s*$`)

// A reader turns annotations into the edges of a graph.
type reader struct {
	graph
	operation
	groups     map[string][]int
	byIdentity map[object.Ref]int
	warn       func(i int, message string)
}

func newGraph(objects []object.Object, op operation, warn func(int, string)) (*graph, error) {
	r := &reader{operation: op, groups: map[string][]int{}, byIdentity: map[object.Ref]int{}, warn: warn}
	r.places = make([]Place, len(objects))
	for i, o := range objects {
		r.refs = append(r.refs, o.Ref())
		r.byIdentity[kapp.Unversioned(o).Identity()], r.byIdentity[o.Ref().Identity()] = i, i
		for _, group := range kapp.Groups(o) {
			r.groups[group] = append(r.groups[group], i)
		}
	}
	for i, o := range objects {
		if err := errors.Join(r.readRules(i, o), r.readDependencies(i, o)); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Ref(), err)
		}
	}
	return &r.graph, nil
}

func (r *reader) readRules(i int, o object.Object) error {
	for _, rule := range kapp.Rules(o) {
		parts := changeRule.FindStringSubmatch(rule)
		if parts == nil {
			return fmt.Errorf(
				"the change rule '%s' is not of the form 'upsert|delete after|before upserting|deleting GROUP'", rule)
		}
		verb, isAfter, gerund, group := parts[1], parts[2] == "after", parts[3], parts[4]
		if verb != r.verb || gerund != r.gerund {
			if isAfter && verb == upsert.verb && gerund == remove.gerund ||
				!isAfter && verb == remove.verb && gerund == upsert.gerund {
				r.warn(i, fmt.Sprintf(
					"the change rule '%s' is not followed: nothing is deleted until all else has succeeded", rule))
			}
			continue
		}
		if r.groups[group] == nil && !strings.HasPrefix(group, kapp.BuiltInGroups) {
			r.warn(i, fmt.Sprintf("no object is in the change group '%s'", group))
		}
		for _, other := range r.groups[group] {
			r.addEdge(i, other, isAfter)
		}
	}
	return nil
}

func (r *reader) readDependencies(i int, o object.Object) error {
	for text := range strings.SplitSeq(annotation.DependsOn.Of(o), ",") {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		identity, err := parseDependency(text)
		if err != nil {
			return err
		}
		if other, found := r.byIdentity[identity]; found {
			r.addEdge(i, other, r.operation == upsert)
		} else {
			r.warn(i, fmt.Sprintf("it depends on %s, which is not in these manifests, and so is not awaited", text))
		}
	}
	return nil
}

func (r *reader) addEdge(i, other int, isAfter bool) {
	if isAfter {
		r.add(i, other)
	} else {
		r.add(other, i)
	}
}

func parseDependency(text string) (object.Ref, error) {
	switch parts := strings.Split(text, "/"); {
	case slices.Contains(parts[1:], ""):
	case len(parts) == 3:
		return object.Ref{APIVersion: parts[0], Kind: parts[1], Name: parts[2]}, nil
	case len(parts) == 5 && parts[1] == "namespaces":
		return object.Ref{APIVersion: parts[0], Namespace: parts[2], Kind: parts[3], Name: parts[4]}, nil
	}
	return object.Ref{}, fmt.Errorf("%s: '%s' is neither GROUP/namespaces/NAMESPACE/KIND/NAME nor GROUP/KIND/NAME",
		annotation.DependsOn, text)
}
