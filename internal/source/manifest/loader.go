package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// metadataText are the fields of any object that can only be text.
var metadataText = []object.Path{
	{"metadata", "name"}, {"metadata", "namespace"},
	{"metadata", "labels", object.Every}, {"metadata", "annotations", object.Every},
}

// A loader gives meaning to the nodes of one file.
type loader struct {
	name      string
	documents []Document
	// path holds the keys and indexes down to the node in hand.
	path    []string
	aliased int

	// kind and ambiguities are those of the object in hand.
	kind        schema.GroupKind
	ambiguities []Ambiguity

	asSalt bool
	warn   func(message string)
}

func (l *loader) load(roots []*yaml.Node) ([]Document, error) {
	for _, root := range roots {
		if err := l.document(root, object.Ref{}, 0); err != nil {
			return nil, err
		}
	}
	return l.documents, nil
}

// document adds the objects in node. An item of a typed list may leave out
// its apiVersion and kind, which are then those implied.
func (l *loader) document(node *yaml.Node, implied object.Ref, depth int) error {
	node, err := l.follow(node, depth)
	switch {
	case err != nil || node.ShortTag() == nullTag:
		return err
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			if err := l.document(item, implied, depth+1); err != nil {
				return err
			}
		}
		return nil
	case node.Kind != yaml.MappingNode:
		return l.errorAt(node, "found plain text where an object should be; a file is named by a salt:// address, a URL or an absolute path")
	}
	top, err := l.entries(node, depth)
	if err != nil {
		return err
	}
	ref := object.Ref{APIVersion: top.text("apiVersion", implied.APIVersion), Kind: top.text("kind", implied.Kind)}
	if itemKind, isList := strings.CutSuffix(ref.Kind, "List"); isList && top.get("items") != nil && !l.isNamed(top) {
		ref.Kind = itemKind
		if itemKind == "" {
			ref.APIVersion = ""
		}
		return l.document(top.get("items"), ref, depth+1)
	}
	if err := CheckCount(l.name, len(l.documents)+1); err != nil {
		return err
	}
	l.kind, l.ambiguities = ref.GroupKind(), nil
	fields, err := l.mapping(top, slices.Concat(metadataText, registry.For(ref.GroupKind()).Text), depth)
	if implied.Kind != "" && top.get("kind") == nil && top.get("apiVersion") == nil {
		fields = append(python.Dict("apiVersion", ref.APIVersion, "kind", ref.Kind), fields...)
	}
	l.documents = append(l.documents, Document{Origin: l.position(node), Ambiguities: l.ambiguities, fields: fields})
	return err
}

// isNamed tells a custom kind such as AllowList from a list of objects.
func (l *loader) isNamed(top entries) bool {
	metadata := top.get("metadata")
	if metadata == nil || metadata.Kind != yaml.MappingNode || top.text("kind", "") == "List" {
		return false
	}
	fields, err := l.entries(metadata, 0)
	return err == nil && fields.get("name") != nil
}

// value converts a node. text holds the paths from there to fields that can
// only be text.
func (l *loader) value(node *yaml.Node, text []object.Path, depth int) (any, error) {
	node, err := l.follow(node, depth)
	if err != nil {
		return nil, err
	}
	switch isText := slices.ContainsFunc(text, func(p object.Path) bool { return len(p) == 0 }); {
	case l.asSalt && node.Kind == yaml.ScalarNode:
		return l.saltScalar(node, isText)
	case isText && l.asSalt:
		return l.value(node, nil, depth)
	case isText:
		return l.text(node)
	case node.Kind == yaml.MappingNode:
		fields, err := l.entries(node, depth)
		if err != nil {
			return nil, err
		}
		return l.mapping(fields, text, depth)
	case text != nil && node.ShortTag() != nullTag:
		return nil, l.errorAt(node, "must be a map")
	case node.Kind == yaml.SequenceNode:
		return l.sequence(node, depth)
	default:
		return l.scalar(node)
	}
}

func (l *loader) mapping(fields entries, text []object.Path, depth int) (python.Map, error) {
	m := make(python.Map, len(fields))
	for i, field := range fields {
		value, err := l.child(field.key, field.value, object.PathsBelow(text, field.key), depth)
		if err != nil {
			return nil, err
		}
		m[i] = python.Entry{Key: field.key, Value: value}
	}
	return m, nil
}

func (l *loader) sequence(node *yaml.Node, depth int) (list []any, err error) {
	list = make([]any, len(node.Content))
	for i, item := range node.Content {
		if list[i], err = l.child(fmt.Sprint(i), item, nil, depth); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (l *loader) child(step string, node *yaml.Node, text []object.Path, depth int) (any, error) {
	l.path = append(l.path, step)
	value, err := l.value(node, text, depth+1)
	if value == nil || value == "" || IsNone(value) {
		l.noteMissing(node, value)
	}
	l.path = l.path[:len(l.path)-1]
	return value, err
}

// follow resolves an alias, within the limits.
func (l *loader) follow(node *yaml.Node, depth int) (*yaml.Node, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("%s: nested more than %d levels deep", l.position(node), maxDepth)
	}
	if node.Kind != yaml.AliasNode {
		return node, nil
	}
	l.aliased += size(node.Alias)
	if l.aliased > maxAliased {
		return nil, fmt.Errorf("%s: aliases expand to more than %d MiB", l.position(node), maxAliased>>20)
	}
	return node.Alias, nil
}

// size does not look through aliases, which are counted as they are followed.
func size(node *yaml.Node) int {
	total := nodeSize + len(node.Value)
	for _, child := range node.Content {
		total += size(child)
	}
	return total
}

func (l *loader) position(node *yaml.Node) string {
	if node.Line == 0 {
		return l.name
	}
	return fmt.Sprintf("%s, line %d", l.name, node.Line)
}

func (l *loader) errorAt(node *yaml.Node, problem string) error {
	if len(l.path) > 0 {
		problem = strings.Join(l.path, ".") + " " + problem
	}
	return fmt.Errorf("%s: %s", l.position(node), problem)
}

// entries are the keys of a map, as written, in order and without repeats.
type entries []entry

type entry struct {
	key   string
	value *yaml.Node
}

func (es entries) get(key string) *yaml.Node {
	for _, e := range es {
		if e.key == key {
			return e.value
		}
	}
	return nil
}

func (es entries) text(key, otherwise string) string {
	switch node := es.get(key); {
	case node == nil:
		return otherwise
	case node.Kind == yaml.AliasNode:
		return node.Alias.Value
	default:
		return node.Value
	}
}

// entries resolves a map's merge keys and repeated keys. Of a key given twice
// the last wins, and a key of the map's own beats a merged one wherever it stands.
func (l *loader) entries(node *yaml.Node, depth int) (entries, error) {
	result := make(entries, 0, len(node.Content)/2)
	position := map[string]int{}
	put := func(e entry, override bool) {
		if i, seen := position[e.key]; !seen {
			position[e.key], result = len(result), append(result, e)
		} else if override {
			result[i] = e
		}
	}
	for i := 0; i < len(node.Content); i += 2 {
		key, err := l.follow(node.Content[i], depth)
		if err != nil {
			return nil, err
		}
		if key.Kind != yaml.ScalarNode {
			return nil, l.errorAt(key, "has a key that is not text; "+TemplateHint)
		}
		if key.Tag != mergeTag {
			put(entry{key.Value, node.Content[i+1]}, true)
			continue
		}
		merged, err := l.merged(node.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		for _, e := range merged {
			put(e, false)
		}
	}
	return result, nil
}

// merged returns the entries that the value of a merge key brings, those that
// take precedence first.
func (l *loader) merged(node *yaml.Node, depth int) (entries, error) {
	node, err := l.follow(node, depth)
	switch {
	case err != nil:
		return nil, err
	case node.Kind == yaml.MappingNode:
		return l.entries(node, depth)
	case node.Kind != yaml.SequenceNode:
		return nil, l.errorAt(node, "has a merge key (<<) whose value is not a map")
	}
	var all entries
	for _, item := range node.Content {
		more, err := l.merged(item, depth+1)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
