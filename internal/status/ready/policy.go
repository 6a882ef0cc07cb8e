package ready

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// A Policy says how one object is awaited. The zero value goes by Check.
type Policy struct {
	Skip bool
	// Criteria, if there are any, must all be met, and take the place of the kind's rule.
	Criteria []Rule
	// HealthCheck, if set, is the user's rule for the kind.
	HealthCheck Rule
	// IgnorePods keeps a fault of one Pod from ending the wait.
	IgnorePods bool
	// Timeout is 0 unless the object has one of its own.
	Timeout time.Duration
}

// PolicyOf reads the annotations in which kapp's and Pulumi's users say how to wait.
func PolicyOf(o object.Object) (p Policy, err error) {
	p.Skip = annotation.KappDisableWait.In(o) || annotation.PulumiSkipAwait.Has(o, "true")
	p.IgnorePods = annotation.KappIgnorePods.In(o)
	for _, each := range []struct {
		key  annotation.Key
		read func(string) error
	}{
		{annotation.PulumiTimeout, p.readTimeout}, {annotation.PulumiWaitFor, p.readCriteria},
		{annotation.KappMinimumAvailable, p.readMinimum},
	} {
		applies := each.key != annotation.KappMinimumAvailable || o.Ref().GroupKind() == registry.Deployment
		if text := each.key.Of(o); text != "" && applies {
			if err := each.read(text); err != nil {
				return p, fmt.Errorf("%s: the annotation %s: %w", o.Ref(), each.key, err)
			}
		}
	}
	return p, nil
}

func (p *Policy) readTimeout(text string) error {
	seconds, err := strconv.ParseUint(text, 10, 31)
	p.Timeout = time.Duration(seconds) * time.Second
	if err != nil {
		return errors.New("it must be a whole number of seconds")
	}
	return nil
}

func (p *Policy) readCriteria(text string) error {
	texts := []string{text}
	if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &texts) != nil {
		return errors.New("a list must be JSON, with texts in it")
	}
	for _, text := range texts {
		rule, err := ParseCriterion(text)
		if err != nil {
			return err
		}
		p.Criteria = append(p.Criteria, rule)
	}
	return nil
}

func (p *Policy) readMinimum(text string) error {
	minimum := intstr.Parse(text)
	if _, err := intstr.GetScaledValueFromIntOrPercent(&minimum, 0, true); err != nil {
		return errors.New("it must be a number or a percentage")
	}
	p.IgnorePods = true
	p.Criteria = append(p.Criteria, observed(func(o object.Object) (string, error) {
		r := rolloutOf(o)
		least, err := intstr.GetScaledValueFromIntOrPercent(&minimum, int(r.wanted), true)
		if have, needed := r.newAndAvailable(), min(int64(least), r.wanted); have < needed {
			return fmt.Sprintf("%d of the %d updated Pods that it needs are available", have, needed), err
		}
		return "", err
	}))
	return nil
}

// Check is the Rule that the policy stands for. An object that has failed for good by
// its kind's rule, or is paused, will not meet other criteria either, unless it does already.
func (p Policy) Check(o object.Object) (string, error) {
	if p.Skip {
		return "", nil
	}
	rule := p.HealthCheck
	if rule == nil {
		rule = Check
	}
	reason, failure := rule(o)
	if p.Criteria == nil {
		return reason, failure
	}
	if errors.As(failure, &Retrying{}) {
		failure = nil
	}
	for _, criterion := range p.Criteria {
		if reason, err := criterion(o); reason != "" || err != nil {
			if fmt.Sprint(err) == fmt.Sprint(failure) { // as a criterion may go by the kind's rule
				return reason, err
			}
			return reason, errors.Join(err, failure)
		}
	}
	return "", nil
}

// HasCondition is met when a condition has a status, in any letter case, and is about the object's current spec.
func HasCondition(kind, status string) Rule {
	return func(o object.Object) (string, error) {
		condition := Condition(o, kind)
		switch {
		case hasStaleStatus(o) || isStale(o, condition):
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
		if strings.Contains(path, "status") && hasStaleStatus(o) {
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
