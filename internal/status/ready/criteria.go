package ready

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// HasCondition is met when a condition has a status, in any letter case, and is about the object's current spec.
func HasCondition(kind, status string) Rule {
	return func(o object.Object) (string, error) {
		condition := Condition(o, kind)
		switch {
		case isStale(o, o.Map("status")) || isStale(o, condition):
			return Unobserved, nil
		case condition == nil:
			return "it has no condition " + kind, nil
		case !strings.EqualFold(condition.Text("status"), status):
			return Describe(condition), nil
		default:
			return "", nil
		}
	}
}

// HasField is met when a JSONPath, with or without its braces, finds a value that accept takes.
func HasField(path string, accept func(value any) bool) (Rule, error) {
	query, err := object.ParseQuery(path)
	if err != nil {
		return nil, err
	}
	return func(o object.Object) (string, error) {
		if strings.Contains(path, "status") && isStale(o, o.Map("status")) {
			return Unobserved, nil
		}
		reason := "it has no " + path
		for _, value := range query.Matches(o) {
			reason = path + " has another value"
			if accept(value) {
				return "", nil
			}
			if strings.HasPrefix(query.Template, "{.status.") { // where no secret is
				reason = fmt.Sprintf("%s is %.80s", path, FormatValue(value))
			}
		}
		return reason, nil
	}, nil
}

// fieldTest splits a JSONPath, whose brackets may hold an equals sign, from the value after it.
var fieldTest = regexp.MustCompile(`(?s)^'?(\{.*?\}|(?:\[.*?\]|[^=\[])+?)'?(=.*)?$`)

// ParseCriterion reads what kubectl wait and Pulumi take: condition=TYPE[=STATUS] or jsonpath=PATH[=VALUE].
func ParseCriterion(text string) (Rule, error) {
	sort, rest, _ := strings.Cut(strings.TrimSpace(text), "=")
	kind, status, _ := strings.Cut(rest, "=")
	switch test := fieldTest.FindStringSubmatch(rest); {
	case sort == "condition" && kind != "":
		return HasCondition(kind, cmp.Or(status, "True")), nil
	case sort == "jsonpath" && test != nil:
		return HasField(test[1], func(found any) bool {
			return found != nil && (test[2] == "" || "="+FormatValue(found) == test[2])
		})
	default:
		return nil, fmt.Errorf("'%s' is neither condition=TYPE[=STATUS] nor jsonpath=PATH[=VALUE]", text)
	}
}

// IsTruthy accepts what Python takes for true.
func IsTruthy(value any) bool {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Invalid:
		return false
	case reflect.Map, reflect.Slice:
		return v.Len() > 0
	default:
		return !v.IsZero()
	}
}

// FormatValue returns text as it is, and any other value as JSON.
func FormatValue(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	data, _ := json.Marshal(value) // it came from JSON
	return string(data)
}
