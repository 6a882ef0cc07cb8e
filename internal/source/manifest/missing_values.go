package manifest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Gaps says how values are missing among those that a chart or a plugin is given.
type Gaps struct{ HasNull, HasNone bool }

// Add looks through a tree of values.
func (g *Gaps) Add(tree any) {
	switch v := tree.(type) {
	case map[string]any:
		g.Add(slices.Collect(maps.Values(v)))
	case []any:
		for _, item := range v {
			g.Add(item)
		}
	default:
		g.HasNull, g.HasNone = g.HasNull || v == nil, g.HasNone || IsNone(v)
	}
}

// In returns a generated document with the ambiguities that the gaps may have caused. Charts render
// nulls of their own for what is optional, and their users cannot fix that, so only a Secret's values count.
func (g Gaps) In(d Document) Document {
	d.Ambiguities = nil
	if g == (Gaps{}) || d.fields.Get("kind") != registry.Secret.Kind || d.fields.Get("apiVersion") != "v1" {
		return d
	}
	secret := d.Object()
	secret.FoldStringData()
	for _, key := range slices.Sorted(maps.Keys(secret.Map("data"))) {
		a := Ambiguity{Path: object.Path{"data", key}, Readings: []any{secret.Get("data", key)}}
		switch value := secret.Text("data", key); {
		case g.HasNone && IsEncodedNone(value):
			a.Problem = "data." + key + " is None, which is what a missing pillar value renders to; supply the value, or give the word in a file that is no template"
		case g.HasNull && value == "":
			a.IsHarmless = losesNoValue
			a.Problem = "data." + key + " would be emptied, and one of the values is null, which is what a missing pillar value renders to; supply the value, or remove the key with secret_data_absent"
		default:
			continue
		}
		d.Ambiguities = append(d.Ambiguities, a)
	}
	return d
}

// CheckHooks refuses the text None in a Secret that is a hook. That is made anew each time, so it
// has no live value to go by.
func (g Gaps) CheckHooks(hooks []object.Object) error {
	for _, o := range hooks {
		secret := o.Copy()
		secret.FoldStringData()
		if err := Resolve(secret, nil, g.In(FromObject(o)).Ambiguities, nil); err != nil {
			return fmt.Errorf("the hook %s %s: %w", o.Ref().Kind, o.Ref().Name, err)
		}
	}
	return nil
}
