package object

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Every is the step of a Path that selects all of a map's keys or a list's items.
const Every = "*"

// A Path selects fields. In a map a step is a key. In a list it is an index, or a selector such as name="web".
type Path []string

var (
	dottedStep      = regexp.MustCompile(`^(?:\.?([^.\[\]]+)|\[("[^"]*"|'[^']*'|[^\[\]]+)\])`)
	pointerUnescape = strings.NewReplacer("~1", "/", "~0", "~")
)

// ParsePaths is ParsePath for each of some texts.
func ParsePaths(texts []string) ([]Path, error) {
	var paths []Path
	for _, text := range texts {
		path, err := ParsePath(text)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// ParsePath reads a JSON pointer, /spec/ports/0/port, or a dotted path as
// diffs and conflicts print them: spec.containers[name="web"].image.
func ParsePath(text string) (Path, error) {
	var path Path
	if pointer, ok := strings.CutPrefix(text, "/"); ok {
		for step := range strings.SplitSeq(pointer, "/") {
			path = append(path, pointerUnescape.Replace(step))
		}
		return path, nil
	}
	for rest := text; rest != "" || path == nil; {
		match := dottedStep.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("%q is neither a JSON pointer nor a dotted path", text)
		}
		path = append(path, match[1]+unquote(match[2]))
		rest = rest[len(match[0]):]
	}
	return path, nil
}

func unquote(text string) string {
	if n := len(text); n >= 2 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : n-1]
	}
	return text
}

// Visit calls visit with each map key that the path selects in o, and its map.
func (p Path) Visit(o Object, visit func(parent map[string]any, key string)) {
	p.visit(map[string]any(o), visit)
}

// ValueIn returns the value at a path of keys and indexes, or nil.
func (p Path) ValueIn(o Object) any {
	var value any = map[string]any(o)
	for _, step := range p {
		parent, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else {
			value = parent[step]
		}
	}
	return value
}

func (p Path) visit(value any, visit func(map[string]any, string)) {
	switch v := value.(type) {
	case map[string]any:
		for key, child := range v {
			switch rest, selected := p.afterKey(key); {
			case selected && len(rest) == 0:
				visit(v, key)
			case selected:
				rest.visit(child, visit)
			}
		}
	case []any:
		for i, item := range v {
			if len(p) > 1 && p.selects(i, item) {
				p[1:].visit(item, visit)
			}
		}
	}
}

// afterKey reports whether the path leads through a map's key, and returns what is left of it there. A key with dots in
// it, such as app.conf, may be spelt as several steps, since that is how the API server prints it.
func (p Path) afterKey(key string) (rest Path, selected bool) {
	if len(p) > 0 && (p[0] == key || p[0] == Every) {
		return p[1:], true
	}
	for i, step := range p {
		if key == step {
			return p[i+1:], true
		}
		key, selected = strings.CutPrefix(key, step+".")
		if !selected {
			break
		}
	}
	return nil, false
}

func (p Path) selects(index int, item any) bool {
	if p[0] == Every || p[0] == strconv.Itoa(index) {
		return true
	}
	fields, _ := item.(map[string]any)
	matched := false
	for term := range strings.SplitSeq(p[0], ",") {
		key, want, isTerm := strings.Cut(term, "=")
		// A selector may name a field that the server fills in, such as a port's protocol.
		have, present := fields[key]
		if !isTerm || present && fmt.Sprint(have) != unquote(want) {
			return false
		}
		matched = matched || present
	}
	return matched
}
