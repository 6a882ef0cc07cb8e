package owner

import (
	"reflect"
	"slices"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// A placeholder is an empty text or a null that the last good revision, or the latest, had too, and that has a value in
// the cluster which no revision has given it. An empty list is none: it may mean that nothing is allowed.

// LeavePlaceholders takes out of body those that others have filled in, and returns them. Inside a value that is owned
// whole it gives them their live values instead. previous are the manifests from the last good one on.
func (r ManagedFields) LeavePlaceholders(body object.Object, previous []object.Object) (left []Conflict) {
	r.visitPlaceholders(body, previous, func(p placeholder) {
		owners := r.ownersOf(p.path)
		_, isText := p.live.(string)
		switch {
		case p.isInsideWhole && p.parent[p.key] == "":
			p.parent[p.key] = p.live
		case p.isInsideWhole || owners == nil || !isText && slices.ContainsFunc(owners, entry.isByHand):
			return
		default:
			deleteField(body, p.path)
		}
		left = append(left, conflictWith(p.path.String(), owners))
	})
	return left
}

// deleteField also deletes the maps that this leaves empty, which an apply would claim.
func deleteField(o object.Object, path fieldpath.Path) {
	above := path[:len(path)-1]
	parent := mapAt(o, above)
	if delete(parent, *path[len(above)].FieldName); len(parent) == 0 && above[len(above)-1].FieldName != nil {
		deleteField(o, above)
	}
}

// FillPlaceholders gives all of them their live values, also those that admission or the scheduler has filled in,
// which no manager owns for that. It reports whether there were any.
func (r ManagedFields) FillPlaceholders(body object.Object, previous []object.Object) (hasAny bool) {
	r.visitPlaceholders(body, previous, func(p placeholder) { p.parent[p.key], hasAny = p.live, true })
	return hasAny
}

type placeholder struct {
	parent map[string]any
	key    string
	live   any
	// path leads to it or, if it isInsideWhole, to the value that is owned whole.
	path          fieldpath.Path
	isInsideWhole bool
}

// absent stands for a value that a manifest lacks.
type absent struct{}

func (r ManagedFields) visitPlaceholders(body object.Object, previous []object.Object, visit func(placeholder)) {
	if previous == nil || r.object == nil {
		return
	}
	recorded := sync.OnceValue(r.recorded)
	for _, route := range routesToBlanks(map[string]any(body), nil) {
		p, was := route.follow(body, r.object), make([]any, len(previous))
		for i, manifest := range previous {
			was[i] = route.follow(body, manifest).live
		}
		isOurs := slices.ContainsFunc(was, func(v any) bool { return reflect.DeepEqual(v, p.live) })
		if p.live == (absent{}) || object.IsEmpty(p.live) || isOurs || !object.IsBlank(was[0]) && !object.IsBlank(was[len(was)-1]) {
			continue
		}
		p.path, p.isInsideWhole = route.pathIn(body, recorded())
		visit(p)
	}
}

// A route leads through a manifest, by keys and indexes.
type route []any

func routesToBlanks(v any, at route) (routes []route) {
	switch v := v.(type) {
	case map[string]any:
		for key, child := range v {
			if object.IsBlank(child) {
				routes = append(routes, append(slices.Clone(at), key))
			}
			routes = append(routes, routesToBlanks(child, append(at, key))...)
		}
	case []any:
		for i, item := range v {
			routes = append(routes, routesToBlanks(item, append(at, i))...)
		}
	}
	return routes
}

// follow finds what another version of the object has at the end of the route. An item is
// known by its name or, in lists of one length, by its place.
func (r route) follow(body, other object.Object) (p placeholder) {
	var declared any = map[string]any(body)
	p.live = map[string]any(other)
	for _, step := range r {
		found := false
		if key, isKey := step.(string); isKey {
			p.parent, p.key = declared.(map[string]any), key
			declared = p.parent[key]
			p.live, found = childOf(p.live, fieldpath.PathElement{FieldName: &key})
		} else {
			items, index := declared.([]any), step.(int)
			others, _ := p.live.([]any)
			declared = items[index]
			if name := nameOf(declared); name != "" {
				index = slices.IndexFunc(others, func(each any) bool { return nameOf(each) == name })
			} else if len(others) != len(items) {
				index = -1
			}
			if found = index >= 0; found {
				p.live = others[index]
			}
		}
		if !found {
			p.live = absent{}
		}
	}
	return p
}

func nameOf(item any) string {
	fields, _ := item.(map[string]any)
	return object.Object(fields).Text("name")
}

// pathIn spells the route as managedFields do, as far as a value that is owned whole.
func (r route) pathIn(body object.Object, recorded *fieldpath.Set) (path fieldpath.Path, isInsideWhole bool) {
	var declared any = map[string]any(body)
	for i, next := range r {
		var step fieldpath.PathElement
		if key, isKey := next.(string); isKey {
			step.FieldName, declared = &key, declared.(map[string]any)[key]
		} else {
			declared = declared.([]any)[next.(int)]
			all := steps(recorded)
			at := slices.IndexFunc(all, func(each fieldpath.PathElement) bool { return identifies(each, declared) })
			if at < 0 {
				return nil, false
			}
			step = all[at]
		}
		path = append(path, step)
		isOwned := recorded.Members.Has(step)
		if recorded = recorded.WithPrefix(step); isOwned && recorded.Empty() && i < len(r)-1 {
			return path, true
		}
	}
	return path, false
}
