package manifest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// All three syntaxes become YAML nodes, so that one loader gives them meaning.

var (
	yamlErrorLine = regexp.MustCompile(`^line \d+: `)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// parseYAML yields one document at a time, as nodes take many times the room of their text.
func parseYAML(name, text string) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
			var document yaml.Node
			switch err := decoder.Decode(&document); {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(nil, syntaxError(name, text, strings.TrimPrefix(err.Error(), "yaml: ")))
				return
			case !yield(document.Content[0], nil):
				return
			}
		}
	}
}

// CheckSyntax explains why a text is not YAML, or returns nil.
func CheckSyntax(name, text string) error {
	for _, err := range parseYAML(name, text) {
		if err != nil {
			return err
		}
	}
	return nil
}

// syntaxError rewords the parser's message, which is all that it offers.
func syntaxError(name, text, message string) error {
	// This one quotes its input, which is often a password that starts with a star.
	if anchor := unknownAnchor.FindStringSubmatch(message); anchor != nil {
		before, _, _ := strings.Cut(text, "*"+anchor[1])
		return fmt.Errorf("%s, line %d: an alias has no anchor; if the value starts with *, put it in quotes", name,
			1+strings.Count(before, "\n"))
	}
	if yamlErrorLine.MatchString(message) {
		return fmt.Errorf("%s, %s%s", name, message, syntaxHint(text, message))
	}
	return fmt.Errorf("%s: %s%s", name, message, syntaxHint(text, message))
}

func syntaxHint(text, message string) string {
	var number int
	_, _ = fmt.Sscanf(message, "line %d:", &number) // the parser leaves out "line 1"
	lines := strings.Split(text, "\n")
	at := min(max(number, 1), len(lines))
	line, next := lines[at-1], lines[min(at, len(lines)-1)] // of a fault within braces, it names the line before
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "; YAML is indented with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return "; remove the Markdown fence"
	case strings.Contains(text, ":\u00a0"):
		return "; a colon is followed by a no-break space, not a plain one"
	case strings.Contains(text, "{%") || strings.Contains(line+next, "{{"):
		return "; " + TemplateHint
	default:
		return ""
	}
}

// TemplateHint ends an error about what looks like Jinja.
const TemplateHint = "if this is a template, set template=jinja"

// parseJSON reads a stream of JSON values. YAML nearly includes JSON, but
// takes neither surrogate pairs nor values that merely follow each other.
func parseJSON(text string) ([]*yaml.Node, error) {
	p := &jsonParser{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	p.UseNumber()
	var roots []*yaml.Node
	for strings.TrimSpace(text[p.InputOffset():]) != "" {
		root, err := p.node(0)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

type jsonParser struct {
	*json.Decoder
	text          string
	counted, line int
}

func (p *jsonParser) node(depth int) (*yaml.Node, error) {
	token, err := p.Token()
	if err != nil {
		return nil, err
	}
	if depth > maxDepth {
		return nil, errors.New("nested too deeply")
	}
	offset := int(p.InputOffset())
	p.line, p.counted = p.line+strings.Count(p.text[p.counted:offset], "\n"), offset

	opening, nested := token.(json.Delim)
	if !nested {
		node := saltNode(token)
		node.Line = p.line
		return node, nil
	}
	node := &yaml.Node{Kind: yaml.SequenceNode, Line: p.line}
	if opening == '{' {
		node.Kind = yaml.MappingNode
	}
	for p.More() {
		child, err := p.node(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = p.Token()
	return node, err
}

// saltNode converts a value from Salt, or a JSON scalar. Its nodes have no line.
func saltNode(value any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := value.(type) {
	case python.Map:
		node.Kind = yaml.MappingNode
		for _, e := range v {
			node.Content = append(node.Content, saltNode(e.Key), saltNode(e.Value))
		}
	case map[string]any:
		node.Kind = yaml.MappingNode
		for _, key := range slices.Sorted(maps.Keys(v)) {
			node.Content = append(node.Content, saltNode(key), saltNode(v[key]))
		}
	case []any:
		node.Kind = yaml.SequenceNode
		for _, item := range v {
			node.Content = append(node.Content, saltNode(item))
		}
	case nil:
		node.Value = "null"
	case bool, int64, *big.Int, json.Number:
		node.Value = fmt.Sprint(v)
	case float64:
		node.Tag, node.Value = floatTag, strconv.FormatFloat(v, 'e', -1, 64)
	case []byte:
		node.Tag, node.Value = binaryTag, base64.StdEncoding.EncodeToString(v)
	default:
		node.Style, node.Value = yaml.DoubleQuotedStyle, fmt.Sprint(v)
	}
	return node
}
