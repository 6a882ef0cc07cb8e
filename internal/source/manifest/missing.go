package manifest

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A missing pillar value arrives as null or, through Jinja, as the text None. Written as it is, it
// would take the place of a password, or make a selector match other Pods than were meant.

// NamespacePath leads to an object's namespace.
var NamespacePath = object.Path{"metadata", "namespace"}

// IsNone reports the text None, also with the line break that a block of text ends in.
func IsNone(value any) bool {
	text, _ := value.(string)
	return strings.TrimSpace(text) == python.NoneText
}

// IsEncodedNone is IsNone for a value of a Secret as that is stored.
func IsEncodedNone(value string) bool {
	decoded, err := base64.StdEncoding.DecodeString(value)
	return err == nil && IsNone(string(decoded))
}

// IsMissing reports whether the value at a path stands for one that is missing.
func IsMissing(kind schema.GroupKind, path object.Path, value any) bool {
	switch {
	case value != nil && !IsNone(value) || len(path) == 0 || kind == registry.CRD: // whose schema may name any field
		return false
	case IsData(kind, path):
		return value == nil || kind == registry.Secret
	case slices.Equal(path, NamespacePath):
		return !registry.For(kind).ClusterScoped
	case IsDataMap(kind, path) || isSelector(kind, path):
		return value == nil
	default:
		isInExpression := len(path) > 4 && path[len(path)-4] == "matchExpressions" && path[len(path)-2] == "values"
		return isInExpression || hasLabels(kind, path[:len(path)-1])
	}
}

// hasLabels reports a path that leads to a map of the labels which select something.
func hasLabels(kind schema.GroupKind, path object.Path) bool {
	if len(path) == 0 {
		return false
	}
	field := path[len(path)-1]
	return field == "matchLabels" || field == "nodeSelector" && !registry.IsCustom(kind) ||
		kind == registry.Service && slices.Equal(path, object.Path{"spec", "selector"})
}

func isSelector(kind schema.GroupKind, path object.Path) bool {
	return hasLabels(kind, path) ||
		slices.Contains([]string{"selector", "podSelector", "namespaceSelector"}, path[len(path)-1])
}

// IsDataMap reports whether a path is that of all of a ConfigMap's or a Secret's values.
func IsDataMap(kind schema.GroupKind, path object.Path) bool {
	hasData := kind == registry.ConfigMap || kind == registry.Secret
	return hasData && len(path) == 1 && slices.Contains([]string{"data", "stringData", "binaryData"}, path[0])
}

// IsData reports whether a path is that of one of those values.
func IsData(kind schema.GroupKind, path object.Path) bool {
	return len(path) == 2 && IsDataMap(kind, path[:1])
}

// Missing returns the ambiguity of a value of which IsMissing holds. written is what the object has in its place.
func Missing(kind schema.GroupKind, path object.Path, written any, isNull bool) Ambiguity {
	a := Ambiguity{Path: AsStored(path), Readings: []any{written}}
	cause, remedy := "is null", "supply the value"
	if !isNull {
		cause = "is None"
	}
	switch {
	case slices.Equal(path, NamespacePath):
		a = Misplaced("")
	case IsData(kind, path) && isNull:
		remedy += `, or write "" for an empty one`
	case IsData(kind, path):
		remedy += ", or give the word in base64, under a manifest's data or a state's encoded_data"
	case IsDataMap(kind, path) || isSelector(kind, path):
		// Templates often leave these empty. But without its labels a new selector selects everything.
		a.Readings, remedy = nil, remedy+", or write {} for an empty one"
		if path[len(path)-1] != "matchLabels" {
			a.IsHarmless = losesNoKey
		}
	}
	a.Problem = fmt.Sprintf("%s %s, which is what a missing pillar value renders to; %s",
		strings.Join(path, "."), cause, remedy)
	return a
}

func losesNoKey(given, held any) bool {
	kept, _ := given.(map[string]any)
	had, _ := held.(map[string]any)
	return !slices.ContainsFunc(slices.Collect(maps.Keys(had)), func(key string) bool { return kept[key] == nil })
}

func losesNoValue(_, held any) bool { return held == nil || held == "" }

// AsStored returns where the server keeps what is given at a path.
func AsStored(path object.Path) object.Path {
	if path[0] == "stringData" {
		return slices.Concat(object.Path{"data"}, path[1:])
	}
	return slices.Clone(path)
}

// noteMissing looks at the value in hand, which the loader has made of a node.
func (l *loader) noteMissing(node *yaml.Node, value any) {
	given := value
	if node.ShortTag() == nullTag {
		given = nil
	}
	if !l.asSalt && IsMissing(l.kind, l.path, given) {
		if text, isText := value.(string); isText && l.path[0] == "stringData" {
			value = Base64(text)
		}
		l.ambiguities = append(l.ambiguities, Missing(l.kind, l.path, value, given == nil))
	}
}

// Untemplated returns a document of a file that no template engine has rendered, in which a key without a value is
// just empty. But it does not empty a live Secret, since something else may have rendered the file.
func (d Document) Untemplated() Document {
	var kept []Ambiguity
	for _, a := range d.Ambiguities {
		switch {
		case a.Readings == nil:
		case a.Readings[0] != "":
			kept = append(kept, a)
		case d.fields.Get("kind") == registry.Secret.Kind:
			a.IsHarmless = losesNoValue
			kept = append(kept, a)
		}
	}
	d.Ambiguities = kept
	return d
}

// Base64 returns text as a Secret stores it.
func Base64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
