// Package diff says how two versions of an object differ, in a few lines that
// show no secret. It knows nothing of Salt or the cluster.
package diff

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// Objects returns a line or a short block for each field that differs, with "+" if it is added, "-" if removed and "~"
// if changed. It is empty exactly when the objects are equal.
func Objects(before, after object.Object, secrets *redact.Secrets) string {
	secrets.LearnLeaving(before, after)
	w := &writer{secrets: secrets}
	d := differ{report: w.report}
	root := place{hidden: slices.Concat(secrets.Fields(before), secrets.Fields(after))}
	d.compare(root, map[string]any(before), map[string]any(after))
	return strings.Join(w.lines, "\n")
}

// A differ reports each field that differs.
type differ struct {
	report func(field string, before, after any)
}

// A place is a field, and the paths from there to secret ones.
type place struct {
	name   string
	hidden []object.Path
}

var plainKey = regexp.MustCompile(`^[\w-]+$`)

func (p place) key(key string) place {
	below := place{fmt.Sprintf("%s[%q]", p.name, key), object.PathsBelow(p.hidden, key)}
	if plainKey.MatchString(key) {
		below.name = strings.TrimPrefix(p.name+"."+key, ".")
	}
	return below
}

func (p place) item(selector string) place {
	return place{p.name + "[" + selector + "]", object.PathsBelow(p.hidden, selector)}
}

func (p place) isHidden() bool {
	return slices.ContainsFunc(p.hidden, func(path object.Path) bool { return len(path) == 0 })
}

// absent is the value of a field that is not there, as distinct from null.
type absent struct{}

func (d *differ) compare(at place, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	oldMap, newMap, areMaps := asMaps(before, after)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case !at.isHidden() && areMaps && len(oldMap)+len(newMap) > 0:
		for _, key := range keysOf(oldMap, newMap) {
			d.compare(at.key(key), field(oldMap, key), field(newMap, key))
		}
	case at.hidden != nil:
		d.report(at.name, hide(before), hide(after))
	case wasList && isList:
		d.compareLists(at, oldList, newList)
	default:
		d.report(at.name, before, after)
	}
}

func hide(value any) any {
	if value == (absent{}) {
		return value
	}
	return redact.Hidden
}

// asMaps reports whether each of two values is a map, or absent.
func asMaps(before, after any) (oldMap, newMap map[string]any, areMaps bool) {
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	return oldMap, newMap, (wasMap || before == absent{}) && (isMap || after == absent{})
}

func keysOf(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func field(m map[string]any, key string) any {
	if value, present := m[key]; present {
		return value
	}
	return absent{}
}

func (d *differ) compareLists(at place, before, after []any) {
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
		d.report(at.name, before, after)
	}
}

// byName indexes a list's items. It has fewer than the list unless each has a name of its own.
func byName(list []any) (names []string, items map[string]any) {
	items = map[string]any{}
	for _, item := range list {
		if name := object.ItemName(item); name != "" {
			names, items[name] = append(names, name), item
		}
	}
	return names, items
}

func (d *differ) compareNamed(at place, oldNames, newNames []string, before, after map[string]any) {
	var oldOrder, newOrder []any
	for _, name := range oldNames {
		if after[name] == nil {
			d.report(at.item(fmt.Sprintf("name=%q", name)).name, before[name], absent{})
		} else {
			oldOrder = append(oldOrder, name)
		}
	}
	for _, name := range newNames {
		item := at.item(fmt.Sprintf("name=%q", name))
		if before[name] == nil {
			d.report(item.name, absent{}, after[name])
		} else {
			newOrder = append(newOrder, name)
			d.compare(item, before[name], after[name])
		}
	}
	if !slices.Equal(oldOrder, newOrder) {
		d.report(at.name+" (order)", oldOrder, newOrder)
	}
}

// Fields names the fields that differ, as Objects would, and shows no value.
func Fields(before, after object.Object) (names []string) {
	d := differ{report: func(name string, _, _ any) { names = append(names, name) }}
	d.compare(place{}, map[string]any(before), map[string]any(after))
	return names
}

// Common returns an object with null wherever two differ.
func Common(one, other object.Object) object.Object {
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
