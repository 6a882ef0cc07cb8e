package object

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A Difference is one field on which two objects disagree.
type Difference struct {
	// Field is a dotted path, as in spec.containers[name="web"].image.
	Field         string
	Before, After any
	// IsHidden says that the values are or hold a hidden field, and so must not be shown.
	IsHidden bool
}

// Absent is the value of a field that is not there, which null is not.
type Absent struct{}

// Compare reports each field that differs. It does not look inside the fields that hidden selects.
func Compare(before, after Object, hidden []Path, report func(Difference)) {
	differ(report).compare(cursor{hidden: hidden}, map[string]any(before), map[string]any(after))
}

// ChangedFields names the fields that differ.
func ChangedFields(before, after Object) (names []string) {
	Compare(before, after, nil, func(d Difference) { names = append(names, d.Field) })
	return names
}

type differ func(Difference)

// A cursor is a field, and the paths from there to hidden ones.
type cursor struct {
	name   string
	hidden []Path
}

var plainKey = regexp.MustCompile(`^[\w-]+$`)

func (p cursor) key(key string) cursor {
	below := cursor{fmt.Sprintf("%s[%q]", p.name, key), PathsBelow(p.hidden, key)}
	if plainKey.MatchString(key) {
		below.name = strings.TrimPrefix(p.name+"."+key, ".")
	}
	return below
}

func (p cursor) item(selector string) cursor {
	return cursor{p.name + "[" + selector + "]", PathsBelow(p.hidden, selector)}
}

func (p cursor) isHidden() bool {
	return slices.ContainsFunc(p.hidden, func(path Path) bool { return len(path) == 0 })
}

func (d differ) compare(at cursor, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case at.isHidden():
		d(Difference{at.name, before, after, true})
	case (wasMap || before == Absent{}) && (isMap || after == Absent{}) && len(oldMap)+len(newMap) > 0:
		for _, key := range KeysOf(oldMap, newMap) {
			d.compare(at.key(key), ValueOf(oldMap, key), ValueOf(newMap, key))
		}
	case at.hidden != nil:
		d(Difference{at.name, before, after, true})
	case wasList && isList:
		d.compareLists(at, oldList, newList)
	default:
		d(Difference{at.name, before, after, false})
	}
}

// KeysOf returns those of two maps, sorted.
func KeysOf(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// ValueOf returns Absent for a key that a map lacks.
func ValueOf(m map[string]any, key string) any {
	if value, present := m[key]; present {
		return value
	}
	return Absent{}
}

func (d differ) compareLists(at cursor, before, after []any) {
	oldNames, oldItems := byName(before)
	newNames, newItems := byName(after)
	switch {
	case len(oldItems) == len(before) && len(newItems) == len(after):
		d.compareNamed(at, oldNames, newNames, oldItems, newItems)
	case len(before) == len(after):
		for i := range before {
			d.compare(at.item(fmt.Sprint(i)), before[i], after[i])
		}
	default:
		d(Difference{at.name, before, after, false})
	}
}

// byName indexes a list's items. It has fewer than the list unless each has a name of its own.
func byName(list []any) (names []string, items map[string]any) {
	items = map[string]any{}
	for _, item := range list {
		if name := ItemName(item); name != "" {
			names, items[name] = append(names, name), item
		}
	}
	return names, items
}

func (d differ) compareNamed(at cursor, oldNames, newNames []string, before, after map[string]any) {
	var oldOrder, newOrder []any
	for _, name := range oldNames {
		if after[name] == nil {
			d(Difference{at.item(fmt.Sprintf("name=%q", name)).name, before[name], Absent{}, false})
		} else {
			oldOrder = append(oldOrder, name)
		}
	}
	for _, name := range newNames {
		item := at.item(fmt.Sprintf("name=%q", name))
		if before[name] == nil {
			d(Difference{item.name, Absent{}, after[name], false})
		} else {
			newOrder = append(newOrder, name)
			d.compare(item, before[name], after[name])
		}
	}
	if !slices.Equal(oldOrder, newOrder) {
		d(Difference{at.name + " (order)", oldOrder, newOrder, false})
	}
}

// Common returns an object with null wherever two differ.
func Common(one, other Object) Object {
	return common(map[string]any(one), map[string]any(other)).(map[string]any)
}

func common(one, other any) any {
	oneMap, isMap := one.(map[string]any)
	otherMap, otherIsMap := other.(map[string]any)
	oneList, isList := one.([]any)
	otherList, _ := other.([]any)
	switch {
	case reflect.DeepEqual(one, other):
		return one
	case isMap && otherIsMap:
		shared := map[string]any{}
		for key, value := range oneMap {
			if counterpart, has := otherMap[key]; has {
				shared[key] = common(value, counterpart)
			}
		}
		return shared
	case isList && len(oneList) == len(otherList):
		shared := make([]any, len(oneList))
		for i := range shared {
			shared[i] = common(oneList[i], otherList[i])
		}
		return shared
	default:
		return nil
	}
}
