package object

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	kubectlyaml "sigs.k8s.io/yaml"
)

// YAML formats an object, or a part of one, with its keys sorted.
func YAML(value any) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	_ = encoder.Encode(quoteRisky(value)) // it came from JSON
	return text.String()
}

// quoted is text that the encoder must put in double quotes.
type quoted string

func (q quoted) MarshalYAML() (any, error) {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: string(q)}, nil
}

// quoteRisky marks the texts that the encoder would garble, or that Salt's YAML would refuse.
func quoteRisky(value any) any {
	switch v := value.(type) {
	case map[string]any:
		marked := make(map[any]any, len(v))
		for key, item := range v {
			marked[quoteRisky(key)] = quoteRisky(item)
		}
		return marked
	case []any:
		marked := make([]any, len(v))
		for i, item := range v {
			marked[i] = quoteRisky(item)
		}
		return marked
	case string:
		isRisky := v == "=" || v == "<<" || strings.ContainsAny(v, "\u2028\u2029")
		if isRisky || strings.TrimLeftFunc(v, unicode.IsSpace) != v {
			return quoted(v)
		}
	}
	return value
}

// KubectlYAML formats a value by its JSON tags, in kubectl's layout. The library parses the JSON as YAML on the way.
func KubectlYAML(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return kubectlyaml.JSONToYAML(EscapeForYAML(data))
}

// EscapeForYAML escapes the characters that JSON may hold bare but YAML may not. The server reads an apply's JSON with
// a YAML parser, which would refuse most of them, and turn U+0085 into a space.
func EscapeForYAML(data []byte) []byte {
	var escaped []byte
	for {
		i := bytes.IndexFunc(data, func(r rune) bool { return r >= 0x7F && r <= 0x9F || r == 0xFFFE || r == 0xFFFF })
		if i < 0 {
			return append(escaped, data...)
		}
		r, size := utf8.DecodeRune(data[i:])
		escaped, data = fmt.Appendf(append(escaped, data[:i]...), `\u%04x`, r), data[i+size:]
	}
}
