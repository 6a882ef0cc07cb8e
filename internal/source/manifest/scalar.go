package manifest

import (
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	binaryTag = "!!binary"
	boolTag   = "!!bool"
	floatTag  = "!!float"
	intTag    = "!!int"
	mergeTag  = "!!merge"
	nullTag   = "!!null"
)

// oldBooleans are those of YAML 1.1, which Kubernetes reads and yaml.v3 does not.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

var wholeNumber = regexp.MustCompile(`^[-+]?[0-9_]+$`)

// scalar gives a value the type that Kubernetes would.
func (l *loader) scalar(node *yaml.Node) (any, error) {
	tag := node.ShortTag()
	if value, isOld := oldBooleans[node.Value]; isOld && (node.Style == 0 || tag == boolTag) {
		return value, nil
	}
	switch tag {
	case nullTag:
		return nil, nil
	case boolTag:
		return strings.EqualFold(node.Value, "true"), nil
	case intTag, floatTag:
		return l.number(node)
	default:
		return l.text(node)
	}
}

func (l *loader) number(node *yaml.Node) (any, error) {
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, l.errorAt(node, "is not a number that JSON can hold")
	}
	const exactUpTo = 1 << 53
	switch v := value.(type) {
	case int:
		return int64(v), nil
	case float64:
		switch {
		case math.IsNaN(v) || math.IsInf(v, 0):
			return nil, l.errorAt(node, "is not a number that JSON can hold")
		case v == math.Trunc(v) && math.Abs(v) < exactUpTo:
			return int64(v), nil
		case !wholeNumber.MatchString(node.Value):
			return v, nil
		}
	}
	return nil, l.errorAt(node, "is a number too large for 64 bits, and would be rounded; put it in quotes")
}

// text gives a value as it was written, whatever it looks like.
func (l *loader) text(node *yaml.Node) (string, error) {
	tag := node.ShortTag()
	switch {
	case node.Kind == yaml.MappingNode && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode:
		return "", l.errorAt(node, "must be text; "+TemplateHint)
	case node.Kind != yaml.ScalarNode:
		return "", l.errorAt(node, "must be text, not a map or a list; put it in quotes")
	case !strings.HasPrefix(tag, "!!") || node.Style&yaml.TaggedStyle != 0 && node.Value == "":
		return "", l.errorAt(node,
			"has a YAML tag that means nothing here; if the value starts with !, put it in quotes")
	case node.Anchor != "" && node.Value == "" && node.Style == 0:
		return "", l.errorAt(node, "is an anchor with no value; if the value starts with &, put it in quotes")
	case node.Line == 0 && (tag == boolTag || tag == floatTag):
		// Salt or a plugin has parsed the file, so whether it said 1.10 or 1.1, yes or true, is lost.
		return "", l.errorAt(node, "must be text, but was read as a boolean or a fraction; put it in quotes")
	case tag == nullTag:
		return "", nil
	case tag == binaryTag:
		var decoded string
		if err := node.Decode(&decoded); err != nil || !utf8.ValidString(decoded) {
			return "", l.errorAt(node, "holds bytes that are not UTF-8; give them as base64 text, in a ConfigMap's binaryData or a Secret's data")
		}
		return decoded, nil
	default:
		return node.Value, nil
	}
}
