package manifest

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A missing pillar value arrives as null or, through Jinja, as the text None. Written as it is, it
// would take the place of a password, or make a selector match other Pods than were meant.

// NamespacePath leads to an object's namespace.
var NamespacePath = object.Path{"metadata", "namespace"}

// IsMissing reports whether the value at a path stands for one that is missing.
func IsMissing(kind schema.GroupKind, path object.Path, value any) bool {
	if value != nil && value != salt.NoneText || len(path) < 2 {
		return false
	}
	switch parent := path[:len(path)-1]; {
	case IsData(kind, path):
		return value == nil || kind == registry.Secret
	case slices.Equal(path, NamespacePath):
		return !registry.For(kind).ClusterScoped
	case kind == registry.CRD: // whose schema may name any field
		return false
	case kind == registry.Service && slices.Equal(parent, object.Path{"spec", "selector"}):
		return true
	default:
		field := parent[len(parent)-1]
		return field == "matchLabels" || field == "nodeSelector" && !registry.IsCustom(kind)
	}
}

// IsData reports whether a path is that of one of a ConfigMap's or a Secret's values.
func IsData(kind schema.GroupKind, path object.Path) bool {
	hasData := kind == registry.ConfigMap || kind == registry.Secret
	return hasData && len(path) == 2 && slices.Contains([]string{"data", "stringData", "binaryData"}, path[0])
}

// Missing returns the ambiguity of a missing value. written is what the object has in its place.
func Missing(kind schema.GroupKind, path object.Path, written any, isNull bool) Ambiguity {
	cause, remedy := "is None", "supply the value"
	switch {
	case isNull && IsData(kind, path):
		cause, remedy = "is null", "supply the value, or write \"\" for an empty one"
	case isNull:
		cause = "is null"
	case IsData(kind, path):
		remedy = "supply the value, or give the word in base64, under a manifest's data or a state's encoded_data"
	}
	problem := fmt.Sprintf("%s %s, which is what a missing pillar value renders to; %s", strings.Join(path, "."), cause, remedy)
	if slices.Equal(path, NamespacePath) {
		return Misplaced(problem)
	}
	return Ambiguity{Path: AsStored(path), Readings: []any{written}, Problem: problem}
}

// AsStored returns where the server keeps what is given at a path.
func AsStored(path object.Path) object.Path {
	if path[0] == "stringData" {
		return object.Path{"data", path[1]}
	}
	return slices.Clone(path)
}

// noteMissing looks at the value in hand, which the loader has made of a node.
func (l *loader) noteMissing(node *yaml.Node, value any) {
	given := value
	if node.ShortTag() == nullTag {
		given = nil
	}
	if !l.asSalt && IsMissing(l.kind, l.trail, given) {
		if text, _ := value.(string); l.trail[0] == "stringData" {
			value = encoded(text)
		}
		l.ambiguities = append(l.ambiguities, Missing(l.kind, l.trail, value, given == nil))
	}
}

// Untemplated returns a document of a file that no template engine has rendered, in which a key without a value is
// just empty. But it does not empty a live Secret, since something else may have rendered the file.
func (d Document) Untemplated() Document {
	var kept []Ambiguity
	for _, a := range d.Ambiguities {
		isEmpty := a.Readings == nil || a.Readings[0] == ""
		if a.OnlyIfSet = isEmpty; !isEmpty || a.Readings != nil && d.fields.Get("kind") == registry.Secret.Kind {
			kept = append(kept, a)
		}
	}
	d.Ambiguities = kept
	return d
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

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
		g.HasNull, g.HasNone = g.HasNull || v == nil, g.HasNone || v == salt.NoneText
	}
}

// In returns a generated document with the ambiguities that the gaps may have caused. Charts render
// nulls of their own for what is optional, and their users cannot mend that, so only a Secret's values count.
func (g Gaps) In(d Document) Document {
	d.Ambiguities = nil
	if d.fields.Get("kind") != registry.Secret.Kind || d.fields.Get("apiVersion") != "v1" {
		return d
	}
	secret := d.Object()
	secret.FoldStringData()
	for _, key := range slices.Sorted(maps.Keys(secret.Map("data"))) {
		a := Ambiguity{Path: object.Path{"data", key}, Readings: []any{secret.Get("data", key)}}
		switch value := secret.Text("data", key); {
		case g.HasNone && value == encoded(salt.NoneText):
			a.Problem = "data." + key + " is None, which is what a missing pillar value renders to; supply the value, or give the word in a file that is no template"
		case g.HasNull && value == "":
			a.OnlyIfSet = true
			a.Problem = "data." + key + " would be emptied, and one of the values is null, which is what a missing pillar value renders to; supply the value, or remove the key with secret_data_absent"
		default:
			continue
		}
		d.Ambiguities = append(d.Ambiguities, a)
	}
	return d
}
