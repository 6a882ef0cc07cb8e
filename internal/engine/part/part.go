// Package part builds the edits of the states that manage only a part of an object, such as its labels or a container's
// variables. It knows nothing of Salt, and never uses the network.
package part

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Subtract takes some fields out of o, whatever their values. A list loses only the items that are given. An item with
// a name loses the fields that are given, and is removed if that leaves it no other.
func Subtract(o, fields map[string]any) {
	for key, value := range fields {
		switch given := value.(type) {
		case map[string]any:
			inner, _ := o[key].(map[string]any)
			if before := len(inner); before > 0 {
				Subtract(inner, given)
				if len(inner) == 0 {
					delete(o, key)
				}
			}
		case []any:
			if list, isList := o[key].([]any); isList {
				o[key] = slices.DeleteFunc(list, func(item any) bool {
					return slices.ContainsFunc(given, func(unwanted any) bool { return subtractItem(item, unwanted) })
				})
			}
		default:
			delete(o, key)
		}
	}
}

// subtractItem reports whether the item is to go.
func subtractItem(item, unwanted any) bool {
	name := object.ItemName(unwanted)
	if name == "" || name != object.ItemName(item) {
		return name == "" && object.Includes(item, unwanted)
	}
	fields, given := item.(map[string]any), unwanted.(map[string]any)
	Subtract(fields, given)
	fields["name"] = name
	return len(fields) == 1 || len(given) == 1
}

// KeepOrder sorts the named items in the Pod spec of an apply's body as live has
// them. An apply would impose its own order, and so restart the Pods for nothing.
func KeepOrder(body, live object.Object) {
	if spec := registry.PodSpecOf(live); spec != nil {
		keepOrder(body.Map(spec...), live.Map(spec...))
	}
}

func keepOrder(body, live object.Object) {
	for key, value := range body {
		list, _ := value.([]any)
		existing := live.Items(key)
		indexOf := func(item any) int {
			return slices.IndexFunc(existing, func(each object.Object) bool {
				return object.ItemName(item) != "" && each["name"] == object.ItemName(item)
			})
		}
		// A new item's -1 sorts last.
		slices.SortStableFunc(list, func(a, b any) int { return cmp.Compare(uint(indexOf(a)), uint(indexOf(b))) })
		for _, item := range list {
			if i := indexOf(item); i >= 0 {
				keepOrder(item.(map[string]any), existing[i])
			}
		}
	}
}

// Metadata returns the place of an object's labels or annotations, or of its Pod template's.
func Metadata(ref object.Ref, field string, ofTemplate bool) (object.Path, error) {
	if !ofTemplate {
		return object.Path{"metadata", field}, nil
	}
	template := registry.For(ref.GroupKind()).PodTemplate
	if template == nil {
		return nil, fmt.Errorf("a %s has no Pod template that is known here; use fields_present", ref.Kind)
	}
	return slices.Concat(template, object.Path{"metadata", field}), nil
}

// A Container is a container in a live object's Pod spec.
type Container struct {
	// list is the path to the containers or the init containers.
	list object.Path
	live object.Object
}

// FindContainer returns the container of a name, or if name is empty the default one, or the only one.
func FindContainer(o object.Object, name string, isInit bool) (Container, error) {
	spec, field, noun := registry.PodSpecOf(o), "containers", "container"
	if spec == nil {
		return Container{}, fmt.Errorf("a %s has no containers that are known here; use fields_present", o.Ref().Kind)
	}
	if isInit {
		field, noun = "initContainers", "init container"
	}
	list := slices.Concat(spec, object.Path{field})
	isDefault := func(each object.Object) bool { return each.Text("name") == registry.DefaultContainer(o) }
	var names []string
	for _, each := range o.Items(list...) {
		names = append(names, each.Text("name"))
		if each.Text("name") == name || name == "" && (len(o.Items(list...)) == 1 || isDefault(each)) {
			return Container{list, each}, nil
		}
	}
	switch {
	case name == "":
		return Container{}, fmt.Errorf("it has several containers; set 'container' to one of %s",
			strings.Join(names, ", "))
	case names == nil:
		return Container{}, fmt.Errorf("it has no %s '%s', nor any other", noun, name)
	default:
		return Container{}, fmt.Errorf("it has no %s '%s', only %s", noun, name, strings.Join(names, ", "))
	}
}

func (c Container) indexOf(variable object.Object) int {
	name := variable.Text("name")
	return slices.IndexFunc(c.live.Items("env"), func(each object.Object) bool { return each.Text("name") == name })
}

// Declare adds variables to an apply's body.
func (c Container) Declare(body object.Object, variables []object.Object) {
	var env []any
	for _, variable := range variables {
		env = append(env, map[string]any(variable))
	}
	if env != nil {
		body.Set([]any{map[string]any{"name": c.live["name"], "env": env}}, c.list...)
	}
}

// Displaced returns the fields that must be removed because variables now have another kind of source. They are spelt
// as the server prints them.
func (c Container) Displaced(variables []object.Object) (fields []string) {
	for _, variable := range variables {
		i := c.indexOf(variable)
		if i < 0 {
			continue
		}
		at := fmt.Sprintf(".%s[name=%q].env[name=%q]", strings.Join(c.list, "."), c.live["name"], variable["name"])
		existing := c.live.Items("env")[i]
		if existing["value"] != nil && variable["value"] == nil {
			fields = append(fields, at+".value")
		}
		for _, source := range slices.Sorted(maps.Keys(existing.Map("valueFrom"))) {
			if variable.Get("valueFrom", source) == nil {
				fields = append(fields, at+".valueFrom."+source)
			}
		}
	}
	return fields
}

// Overwrite sets variables in the very object that the container was found in.
func (c Container) Overwrite(variables []object.Object) {
	for _, variable := range variables {
		env, _ := c.live["env"].([]any)
		if i := c.indexOf(variable); i >= 0 {
			env[i] = map[string]any(variable)
		} else {
			c.live["env"] = append(env, map[string]any(variable))
		}
	}
}

// Remove takes variables out of the very object that the container was found in.
func (c Container) Remove(names []string) {
	if env, has := c.live["env"].([]any); has {
		isNamed := func(item any) bool { return slices.Contains(names, object.ItemName(item)) }
		c.live["env"] = slices.DeleteFunc(env, isNamed)
	}
}
