package ready

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// HasCondition is met when a condition has a status, in any letter case, that
// speaks of the object's current spec.
func HasCondition(kind, status string) Rule {
	return func(o object.Object) (string, error) {
		condition := Condition(o, kind)
		generation, _ := o.Get("metadata", "generation").(int64)
		for _, observed := range []any{o.Get("status", "observedGeneration"), condition.Get("observedGeneration")} {
			if seen, recorded := observed.(int64); recorded && seen < generation {
				return "its controller has not seen the latest change", nil
			}
		}
		switch {
		case condition == nil:
			return "it has no such condition", nil
		case !strings.EqualFold(condition.Text("status"), status):
			return strings.TrimSuffix("it is "+condition.Text("status")+": "+condition.Text("message"), ": "), nil
		default:
			return "", nil
		}
	}
}

// HasField is met when a JSONPath, with or without its braces, finds a value
// that accept takes.
func HasField(path string, accept func(value any) bool) (Rule, error) {
	template := strings.TrimSpace(path)
	if !strings.HasPrefix(template, "{") {
		template = "{." + strings.TrimLeft(template, "$.") + "}"
	}
	query := jsonpath.New("").AllowMissingKeys(true)
	if err := query.Parse(template); err != nil {
		return nil, fmt.Errorf("'jsonpath' is malformed: %w", err)
	}
	return func(o object.Object) (string, error) {
		// An error, such as an index past a list's end, is a value that is not there yet.
		results, _ := query.FindResults(map[string]any(o))
		lack := "there is no such field"
		for _, found := range results {
			for _, value := range found {
				if lack = "it has another value"; accept(value.Interface()) {
					return "", nil
				}
			}
		}
		return lack, nil
	}, nil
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

// Spell returns text as it is, and any other value as JSON.
func Spell(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	data, _ := json.Marshal(value) // it came from JSON
	return string(data)
}
