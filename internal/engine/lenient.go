package engine

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Helm 3 accepts objects that an apply refuses, and charts have come to count on that. A field that the schema lacks
// is left out. Items that share a key are all kept, since a later variable may use an earlier one, and a Service may
// name either of two ports. No apply can write those, so the result of its dry run is written by a patch.

// The server gives these faults only as text. It names each by its path.
var (
	unknownField  = regexp.MustCompile(`(?m)(?:^ *|\): )(\..*): field not declared in schema$`)
	duplicateItem = regexp.MustCompile(`(?m)(?:^ *|\): )(\..*): duplicate entries for key (\[.*\])$`)
	emptyItem     = regexp.MustCompile(`(?m)(?:^ *|\): )(\..*): element \d+: associative list `)
	keyName       = regexp.MustCompile(`[\[,](\w+)=`)
)

// isSchemaError reports that the server could not read an apply by the schema, or convert what it had to.
func isSchemaError(err error) bool {
	status, _ := kube.Status(err)
	return status.Code == http.StatusInternalServerError && status.Reason == ""
}

// IsUnfitForApply reports that the fault is in the object which was sent.
func IsUnfitForApply(err error) bool {
	return isSchemaError(err) && strings.Contains(err.Error(), "failed to create typed patch object")
}

// A keyedList is one in which some items share a key.
type keyedList struct {
	path object.Path
	// keys are the fields that tell the items apart. It is nil for a list of texts.
	keys []string
}

func (l keyedList) keyOf(item any) string {
	fields, isMap := item.(map[string]any)
	if !isMap {
		return fmt.Sprint(item)
	}
	var values []any
	for _, key := range l.keys {
		if key == "protocol" && fields[key] == nil {
			values = append(values, "TCP")
		} else {
			values = append(values, fields[key])
		}
	}
	return fmt.Sprintf("%q", values)
}

// rewrite puts another list in the place of this one.
func (l keyedList) rewrite(o object.Object, with func(items []any) []any) {
	l.path.Visit(o, func(parent map[string]any, key string) {
		items, _ := parent[key].([]any)
		parent[key] = with(items)
	})
}

// except returns the items whose keys none of others has.
func (l keyedList) except(items, others []any) []any {
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool {
		return slices.ContainsFunc(others, func(other any) bool { return l.keyOf(other) == l.keyOf(item) })
	})
}

// tolerate deals with the faults that a refusal names. It reports whether another try may get further.
func (s *set) tolerate(it *item, body object.Object, refusal error) bool {
	if !it.isLenient || !IsUnfitForApply(refusal) {
		return false
	}
	before := it.withoutDuplicates(body).Copy()
	for _, found := range unknownField.FindAllStringSubmatch(refusal.Error(), -1) {
		path, _ := object.ParsePath(found[1]) // one that cannot be read selects nothing
		path.Visit(body, func(parent map[string]any, key string) {
			delete(parent, key)
			s.warn(it, found[1]+" is not a field of its kind, and is left out as by Helm 3")
		})
	}
	for _, found := range emptyItem.FindAllStringSubmatch(refusal.Error(), -1) {
		path, _ := object.ParsePath(found[1])
		keyedList{path: path}.rewrite(body, func(items []any) []any { return slices.DeleteFunc(items, object.IsEmpty) })
		s.warn(it, found[1]+" has an empty item, which is left out")
	}
	for _, found := range duplicateItem.FindAllStringSubmatch(refusal.Error(), -1) {
		var list keyedList
		list.path, _ = object.ParsePath(found[1])
		for _, key := range keyName.FindAllStringSubmatch(found[2], -1) {
			list.keys = append(list.keys, key[1])
		}
		it.duplicates = append(it.duplicates, list)
		s.warn(it, fmt.Sprintf("%s has %s more than once; each is written, as by Helm 3", found[1], found[2]))
	}
	return !reflect.DeepEqual(before, it.withoutDuplicates(body))
}

// withoutDuplicates keeps the last of the items that share a key.
func (it *item) withoutDuplicates(body object.Object) object.Object {
	for _, list := range it.duplicates {
		body = body.Copy()
		list.rewrite(body, func(items []any) (last []any) {
			for i := range items {
				last = append(last, list.except(items[i:i+1], items[i+1:])...)
			}
			return last
		})
	}
	return body
}

// restoreDuplicates gives o the lists as body has them, and then the items of others.
func (it *item) restoreDuplicates(o, body object.Object) {
	for _, list := range it.duplicates {
		list.path.Visit(body.Copy(), func(parent map[string]any, key string) {
			declared, _ := parent[key].([]any)
			list.rewrite(o, func(items []any) []any { return slices.Concat(declared, list.except(items, declared)) })
		})
	}
}

// dryRunDuplicates checks the result of an apply with those restored.
func (s *set) dryRunDuplicates(ctx context.Context, it *item, body object.Object) (err error) {
	if it.Live == nil {
		return s.dryRunCreation(ctx, it, body, s.Manager)
	}
	it.restoreDuplicates(it.Result, body)
	it.Result, err = s.Client.DryRun().Merge(ctx, it.Resource, it.Ref, it.patchTo(it.Result), string(it.writer()))
	return err
}

// sendDuplicates writes an object that has some.
func (s *set) sendDuplicates(ctx context.Context, it *item) (result object.Object, err error) {
	it.attempted = true
	if it.Action != Update {
		return s.Client.Create(ctx, it.Resource, it.body, string(it.writer()))
	}
	patch := it.patchTo(it.Result)
	patch.Set(it.Live.Version(), "metadata", "resourceVersion")
	return s.Client.Merge(ctx, it.Resource, it.Ref, patch, string(it.writer()))
}
