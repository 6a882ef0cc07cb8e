package manifest

import "go.yaml.in/yaml/v3"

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
