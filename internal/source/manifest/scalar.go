package manifest

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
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

// What Salt takes a plain value for: the types of YAML 1.1, except that a
// leading zero does not mean octal, and that dates, y and n stay text.
var (
	saltBoolean  = regexp.MustCompile(`^(?:(yes|Yes|YES|true|True|TRUE|on|On|ON)|no|No|NO|false|False|FALSE|off|Off|OFF)$`)
	saltDecimal  = regexp.MustCompile(`^[-+]?(0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)$`)
	saltPrefixed = regexp.MustCompile(`^[-+]?0(b[01_]+|x[0-9a-fA-F_]+)$`)
	saltFraction = regexp.MustCompile(`^([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?$`)
)

// A Word is what ParseAsSalt gives for a boolean or a null that is spelt out among a ConfigMap's or a Secret's values.
type Word struct {
	Spelling string
	// Value is what Salt would make of it.
	Value any
}

// saltScalar gives a value the type that Salt would.
func (l *loader) saltScalar(node *yaml.Node, isText bool) (any, error) {
	isData := IsData(registry.ConfigMap, l.path) // the file need not name its kind
	switch {
	case isData && node.Style == 0 && node.ShortTag() == nullTag && node.Value != "":
		return Word{Spelling: node.Value}, nil
	case node.Style&yaml.TaggedStyle != 0 || node.ShortTag() == nullTag && node.Anchor == "":
		return l.scalar(node)
	case node.Style != 0:
		return node.Value, nil
	}
	if word := saltBoolean.FindStringSubmatch(node.Value); word != nil && isData {
		return Word{node.Value, word[1] != ""}, nil
	} else if word != nil {
		return word[1] != "", nil
	}
	number, spelling := saltNumber(node.Value)
	if number == nil {
		return l.text(node)
	}
	if isText && spelling != node.Value {
		l.warn(l.errorAt(node, "is read as a number, which changes its text; put it in quotes").Error())
	}
	return number, nil
}

// saltNumber returns the number that Salt reads in text, or nil, and its plain spelling.
func saltNumber(text string) (number any, spelling string) {
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case saltFraction.MatchString(text):
		if fraction, err := strconv.ParseFloat(digits, 64); err == nil {
			whole, decimals, _ := strings.Cut(strconv.FormatFloat(fraction, 'f', -1, 64), ".")
			return fraction, whole + "." + max(decimals, "0")
		}
	case saltPrefixed.MatchString(text):
		if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return whole, strconv.FormatInt(whole, 10)
		}
	case saltDecimal.MatchString(text):
		if whole, fits := inBase60(digits); fits {
			return whole, strconv.FormatInt(whole, 10)
		}
	}
	return nil, ""
}

// inBase60 reads 750, and also 12:30, which is the same.
func inBase60(digits string) (whole int64, fits bool) {
	unsigned := strings.TrimLeft(digits, "+-")
	for place := range strings.SplitSeq(unsigned, ":") {
		n, err := strconv.ParseInt(place, 10, 64)
		if err != nil {
			return 0, false
		}
		whole = 60*whole + n
	}
	if digits[0] == '-' {
		whole = -whole
	}
	return whole, true
}
