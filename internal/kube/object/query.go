package object

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"
)

// A Query is a JSONPath, as kubectl takes one, with or without its braces.
type Query struct {
	*jsonpath.JSONPath
	// Template has its braces.
	Template string
	root     *jsonpath.ListNode
}

// bareFilter is RFC 9535's spelling, which client-go takes only with parentheses.
var bareFilter = regexp.MustCompile(`\[\?\s*(@[^\]]*)\]`)

// quotedKey matches a key with dots, which client-go would take for several steps.
var quotedKey = regexp.MustCompile(`\['[\w/-]*\.[\w./-]*'\]|\["[\w./-]+"\]`)

// hasParts matches a query that has its own braces, as in http://{.spec.clusterIP}.
var hasParts = regexp.MustCompile(`^[^\[]*\{`)

// ParseQuery returns a query for which a missing key is no error.
func ParseQuery(path string) (Query, error) {
	template := strings.TrimSpace(path)
	if !hasParts.MatchString(template) {
		template = "{." + strings.TrimPrefix(strings.TrimPrefix(template, "$"), ".") + "}"
	}
	template = bareFilter.ReplaceAllString(template, "[?($1)]")
	template = quotedKey.ReplaceAllStringFunc(template, func(step string) string {
		return "." + strings.ReplaceAll(step[2:len(step)-2], ".", `\.`)
	})
	parsed, err := jsonpath.Parse("", template)
	if err != nil {
		return Query{}, fmt.Errorf("'jsonpath' is malformed: %w", err)
	}
	q := Query{jsonpath.New("").AllowMissingKeys(true), template, parsed.Root}
	return q, q.Parse(template)
}

// Matches returns the values that a query finds. An error, such as an index past a list's end, counts as no match.
func (q Query) Matches(o Object) (values []any) {
	results, _ := q.FindResults(map[string]any(o))
	for _, found := range results {
		for _, value := range found {
			values = append(values, value.Interface())
		}
	}
	return values
}

// Check reports a query that cannot apply to an object, as when it compares a number with text.
func (q Query) Check(o Object) error {
	fresh, _ := ParseQuery(q.Template)
	// client-go's errors have no types.
	if _, err := fresh.FindResults(map[string]any(o)); err != nil && strings.Contains(err.Error(), "for comparison") {
		return fmt.Errorf("'jsonpath' has %w; put quotes around text, and none around a number", err)
	}
	return nil
}

// Select returns what a query makes of an object, and whether all its parts match. That is a list if it has a wildcard,
// a slice or a union, or if a filter has several matches; text if it has several parts; and otherwise the one value.
func (q Query) Select(o Object) (value any, isFound bool) {
	values := q.Each(o)
	if len(values) == 1 && (q.isText() || !isPlural(q.root)) {
		return values[0], true
	}
	return values, values != nil
}

func (q Query) isText() bool { return len(q.root.Nodes) != 1 }

// Each is Matches, but gives a query of several parts as one text.
func (q Query) Each(o Object) []any {
	if !q.isText() {
		return q.Matches(o)
	}
	// A range changes the state of the parsed query, so it cannot be run twice.
	fresh, _ := ParseQuery(q.Template)
	results, err := fresh.FindResults(map[string]any(o))
	var text strings.Builder
	for _, found := range results {
		if len(found) == 0 || fresh.PrintResults(&text, found) != nil {
			return nil
		}
	}
	if err != nil || text.Len() == 0 {
		return nil
	}
	return []any{text.String()}
}

func isPlural(node jsonpath.Node) bool {
	switch n := node.(type) {
	case *jsonpath.ListNode:
		return slices.ContainsFunc(n.Nodes, isPlural)
	case *jsonpath.ArrayNode:
		return !n.Params[1].Derived
	case *jsonpath.WildcardNode, *jsonpath.RecursiveNode, *jsonpath.UnionNode:
		return true
	default:
		return false
	}
}
