package manifest

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// An Ambiguity is a value that may not be what its author meant, so that the live object decides.
type Ambiguity struct {
	// Path leads to it in the object as that is stored.
	Path object.Path
	// Readings are what it may stand for. The object has the first, and one that the live object holds stays.
	// If there are none, it stands for whatever the object has.
	Readings []any
	// IsHarmless, if set, lets it pass, given the object's value and the live one. It then becomes
	// Default, if there is one.
	IsHarmless func(given, held any) bool
	Default    any
	// Problem names the value, and gives the remedy.
	Problem string
}

// Misplaced is the ambiguity of an object that may be meant for another namespace than it gets.
// One that is there already stays.
func Misplaced(problem string) Ambiguity {
	return Ambiguity{Path: NamespacePath, IsHarmless: func(given, _ any) bool { return given == nil }, Problem: problem}
}

// Resolve gives o the reading of each ambiguous value, or refuses it. live may be nil.
func Resolve(o, live object.Object, ambiguities []Ambiguity, warn func(message string)) error {
	for _, a := range ambiguities {
		given, held := a.Path.ValueIn(o), a.Path.ValueIn(live)
		switch {
		case a.Readings != nil && given != a.Readings[0]: // it is overridden or ignored
		case a.IsHarmless != nil && a.IsHarmless(given, held):
			a.set(o, a.Default)
		case live != nil && (slices.Contains(a.Readings, held) || reflect.DeepEqual(given, held)):
			a.set(o, held)
			warn("its live value stays, but " + a.Problem)
		default:
			return errors.New(a.Problem)
		}
	}
	return nil
}

func (a Ambiguity) set(o object.Object, value any) {
	if value != nil {
		a.Path.Visit(o, func(parent map[string]any, key string) { parent[key] = value })
	}
}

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
// just empty.
func (d Document) Untemplated() Document {
	d.Ambiguities = slices.DeleteFunc(slices.Clone(d.Ambiguities), func(a Ambiguity) bool {
		return a.Readings == nil || a.Readings[0] == ""
	})
	return d
}

// Base64 returns text as a Secret stores it.
func Base64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// A Gaps says whether the text None is among the values that a chart or a plugin is given.
type Gaps struct{ HasNone bool }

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
		g.HasNone = g.HasNone || IsNone(v)
	}
}

// In returns a generated document with the ambiguities that the gaps may have caused. Charts render
// nulls of their own for what is optional, and their users cannot fix that, so only a Secret's values count.
func (g Gaps) In(d Document) Document {
	d.Ambiguities = nil
	if !g.HasNone || d.fields.Get("kind") != registry.Secret.Kind || d.fields.Get("apiVersion") != "v1" {
		return d
	}
	secret := d.Object()
	secret.FoldStringData()
	for _, key := range slices.Sorted(maps.Keys(secret.Map("data"))) {
		if value := secret.Text("data", key); IsEncodedNone(value) {
			d.Ambiguities = append(d.Ambiguities, Ambiguity{
				Path: object.Path{"data", key}, Readings: []any{value},
				Problem: "data." + key + " is None, which is what a missing pillar value renders to; supply the value, or give the word in a file that is no template",
			})
		}
	}
	return d
}

// CheckHooks refuses the text None in a Secret that is a hook. That is made anew each time, so it
// has no live value to go by.
func (g Gaps) CheckHooks(hooks []object.Object) error {
	for _, o := range hooks {
		if err := CheckHook(o, g.In(FromObject(o)).Ambiguities); err != nil {
			return fmt.Errorf("the hook %s %s: %w", o.Ref().Kind, o.Ref().Name, err)
		}
	}
	return nil
}

// CheckHook refuses a missing value in a hook, which has no live value to settle it.
func CheckHook(o object.Object, ambiguities []Ambiguity) error {
	o = o.Copy()
	o.FoldStringData()
	return Resolve(o, nil, ambiguities, nil)
}
