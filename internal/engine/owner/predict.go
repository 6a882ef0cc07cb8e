package owner

import (
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Applied returns what an apply of body would make of the object, but for defaults and admission. It is for when the
// server cannot be asked. Of the manager's items that share a key, the last stays.
func (r ManagedFields) Applied(body object.Object) object.Object {
	pruned := prune(map[string]any(r.object.Copy()), map[string]any(body), r.mine.fields, r.ofOthers())
	return merge(pruned, map[string]any(body.Copy()), r.recorded()).(map[string]any)
}

func (r ManagedFields) ofOthers() *fieldpath.Set {
	fields := fieldpath.NewSet()
	for _, e := range r.others {
		fields = fields.Union(e.fields)
	}
	return fields
}

// recorded returns all the fields that the stored object has owners for. They show which lists have keys, and
// which values are owned whole.
func (r ManagedFields) recorded() *fieldpath.Set {
	stored, _ := Manager("").Read(r.object) // which has been read before
	return stored.ofOthers()
}

// prune removes from v what only mine has, and declared lacks.
func prune(v, declared any, mine, others *fieldpath.Set) any {
	for _, step := range steps(mine) {
		wanted, isWanted := childOf(declared, step)
		stays := isWanted || others.Members.Has(step) || !others.WithPrefix(step).Empty()
		below := func(child any) any { return prune(child, wanted, mine.WithPrefix(step), others.WithPrefix(step)) }
		switch parent := v.(type) {
		case map[string]any:
			if child, exists := childOf(parent, step); exists && stays {
				parent[*step.FieldName] = below(child)
			} else if exists {
				delete(parent, *step.FieldName)
			}
		case []any:
			kept, isFirst := []any{}, true
			for _, item := range slices.Backward(parent) {
				if !identifies(step, item) {
					kept = append(kept, item)
				} else if stays && isFirst {
					kept, isFirst = append(kept, below(item)), false
				}
			}
			slices.Reverse(kept)
			v = kept
		}
	}
	return v
}

// merge puts declared over live, which it changes.
func merge(live, declared any, recorded *fieldpath.Set) any {
	switch declared := declared.(type) {
	case map[string]any:
		merged, isMap := live.(map[string]any)
		if !isMap {
			return declared
		}
		for key, child := range declared {
			step := fieldpath.PathElement{FieldName: &key}
			switch below := recorded.WithPrefix(step); {
			case child == nil:
				delete(merged, key)
			case below.Empty() && recorded.Members.Has(step):
				merged[key] = child
			default:
				merged[key] = merge(merged[key], child, below)
			}
		}
		return merged
	case []any:
		items, _ := live.([]any)
		return mergeItems(items, declared, recorded)
	default:
		return declared
	}
}

// mergeItems keeps the items of others in their places, and the declared ones in their order.
func mergeItems(live, declared []any, recorded *fieldpath.Set) []any {
	keys, merged, next := steps(recorded), []any{}, 0
	keyOf := func(item any) int {
		return slices.IndexFunc(keys, func(key fieldpath.PathElement) bool { return identifies(key, item) })
	}
	addUpTo := func(end int) {
		for ; next < end; next++ {
			item := declared[next]
			if key := keyOf(item); key >= 0 {
				was, _ := childOf(live, keys[key])
				item = merge(was, item, recorded.WithPrefix(keys[key]))
			}
			merged = append(merged, item)
		}
	}
	for _, item := range live {
		key := keyOf(item)
		if i := slices.IndexFunc(declared, func(each any) bool { return keyOf(each) == key }); key >= 0 && i < 0 {
			merged = append(merged, item)
		} else if key >= 0 {
			addUpTo(i + 1)
		}
	}
	addUpTo(len(declared))
	return merged
}

// ConflictsIn returns the fields of others that body declares, and that are different in result.
func (r ManagedFields) ConflictsIn(body, result object.Object) (fields []string) {
	for _, e := range r.others {
		for path := range e.fields.Leaves().All() {
			before, _ := lookup(r.object, path)
			after, _ := lookup(result, path)
			if has(body, path) && !reflect.DeepEqual(before, after) {
				fields = append(fields, path.String())
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(fields)))
}
