package manifest

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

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
