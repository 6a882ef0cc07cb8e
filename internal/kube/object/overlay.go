package object

import (
	"reflect"
	"slices"
)

// Overlay makes o agree with other on the fields that paths select: each takes other's value, or is removed where
// other, which may be nil, has none.
func (o Object) Overlay(other Object, paths []Path) {
	overlay(map[string]any(o), map[string]any(other), paths)
}

// overlay takes all paths at once, so that removing a list's item does not shift the index of another path.
func overlay(value, other any, paths []Path) any {
	if slices.ContainsFunc(paths, func(p Path) bool { return len(p) == 0 }) {
		return other
	}
	switch v := value.(type) {
	case map[string]any:
		others, _ := other.(map[string]any)
		overlayMap(v, others, paths)
	case []any:
		others, _ := other.([]any)
		return overlayList(v, others, paths)
	}
	return value
}

func overlayMap(m, others map[string]any, paths []Path) {
	for key, child := range m {
		if below := PathsBelow(paths, key); below != nil && child != nil {
			m[key] = overlay(child, others[key], below)
			if m[key] == nil {
				delete(m, key)
			}
		}
	}
	for key, child := range others {
		selected := slices.ContainsFunc(PathsBelow(paths, key), func(p Path) bool { return len(p) == 0 })
		if selected && child != nil && m[key] == nil {
			m[key] = child
		}
	}
}

func overlayList(list, others []any, paths []Path) []any {
	kept := make([]any, 0, len(list))
	for i, item := range list {
		var below []Path
		for _, p := range paths {
			if p.selects(i, item) {
				below = append(below, p[1:])
			}
		}
		if below != nil {
			item = overlay(item, counterpart(others, i, item), below)
			if item == nil {
				continue
			}
		}
		kept = append(kept, item)
	}
	return kept
}

// counterpart finds the same item in another list: by its name, or else by its index.
func counterpart(others []any, index int, item any) any {
	if name := ItemName(item); name != "" {
		index = slices.IndexFunc(others, func(other any) bool { return ItemName(other) == name })
	}
	if index < 0 || index >= len(others) {
		return nil
	}
	return others[index]
}

// ItemName returns the name of a list's item, such as a container, or "".
func ItemName(item any) string {
	fields, _ := item.(map[string]any)
	return Object(fields).Text("name")
}

// PathsBelow returns what is left of the paths that lead through a map's key.
func PathsBelow(paths []Path, key string) (below []Path) {
	for _, p := range paths {
		if rest, selected := p.afterKey(key); selected {
			below = append(below, rest)
		}
	}
	return below
}

// Includes reports whether whole equals part, except for the keys that a server may have added.
func Includes(whole, part any) bool {
	switch p := part.(type) {
	case map[string]any:
		w, _ := whole.(map[string]any)
		for key, value := range p {
			if !Includes(w[key], value) {
				return false
			}
		}
		return true
	case []any:
		w, _ := whole.([]any)
		return slices.EqualFunc(w, p, Includes)
	default:
		return reflect.DeepEqual(whole, part)
	}
}

// IsBlank reports a null or an empty text.
func IsBlank(v any) bool { return v == nil || v == "" }

// IsEmpty reports a null, and a text, a list or a map that has nothing in it.
func IsEmpty(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	default:
		return IsBlank(v)
	}
}

// Declared returns the part of o that a manifest gives a value for. It shares its values with o, which may be nil.
func (o Object) Declared(manifest Object) Object {
	return declaredIn(map[string]any(o), map[string]any(manifest)).(map[string]any)
}

// declaredIn takes a whole list, unless each item in both has a name of its own.
func declaredIn(live, declared any) any {
	switch declared := declared.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		part := map[string]any{}
		for key, value := range declared {
			if fields[key] != nil && value != nil {
				part[key] = declaredIn(fields[key], value)
			}
		}
		return part
	case []any:
		items, _ := live.([]any)
		names, wanted := byName(declared)
		_, found := byName(items)
		if len(wanted) < len(declared) || len(found) < len(items) {
			return live
		}
		part := []any{}
		for _, name := range names {
			if found[name] != nil {
				part = append(part, declaredIn(found[name], wanted[name]))
			}
		}
		return part
	default:
		return live
	}
}
