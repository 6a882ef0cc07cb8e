package kapp

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

type rebaseRule struct {
	ResourceMatchers matchers
	Path             path
	Paths            []path
	Type             string
	Sources          []string
	Ytt              any
}

func (r rebaseRule) problem() string {
	isUnknown := func(source string) bool { return source != "new" && source != "existing" }
	switch {
	case r.Ytt != nil:
		return "ytt"
	case r.Type != "copy":
		return "the type '" + r.Type + "'"
	case r.Sources == nil || slices.ContainsFunc(r.Sources, isUnknown):
		return "sources other than new and existing"
	default:
		return r.ResourceMatchers.problem()
	}
}

// Rebase copies into o the fields that the rules take from live, which may be nil.
func (c *Config) Rebase(o, live object.Object) {
	keepPullSecret(o, live)
	for _, rule := range c.RebaseRules {
		if !slices.Contains(rule.Sources, "existing") || !rule.ResourceMatchers.match(o) {
			continue
		}
		for _, p := range append([]path{rule.Path}, rule.Paths...) {
			if p != nil {
				copyField(map[string]any(o), map[string]any(live), object.Path(p), rule.Sources[0] == "existing")
			}
		}
	}
}

// copyField returns to with what from has at a path. It makes maps on the way, but no items of lists.
func copyField(to, from any, at object.Path, overwrite bool) any {
	if len(at) == 0 && from != nil && (to == nil || overwrite) {
		return runtime.DeepCopyJSONValue(from)
	}
	if len(at) == 0 {
		return to
	}
	switch source := from.(type) {
	case map[string]any:
		target, _ := to.(map[string]any)
		value := copyField(target[at[0]], source[at[0]], at[1:], overwrite)
		if value != nil && target == nil {
			return map[string]any{at[0]: value}
		}
		if value != nil {
			target[at[0]] = value
		}
	case []any:
		target, _ := to.([]any)
		for i := range min(len(target), len(source)) {
			if at[0] == object.Every || at[0] == strconv.Itoa(i) {
				target[i] = copyField(target[i], source[i], at[1:], overwrite)
			}
		}
	}
	return to
}

type waitRule struct {
	ResourceMatchers           matchers
	SupportsObservedGeneration bool
	ConditionMatchers          []conditionMatcher
	Ytt                        any
}

type conditionMatcher struct {
	Type, Status                     string
	Success, Failure, UnblockChanges bool
	Timeout                          any
}

func (r waitRule) problem() string {
	switch {
	case r.Ytt != nil:
		return "ytt"
	case slices.ContainsFunc(r.ConditionMatchers, func(m conditionMatcher) bool { return m.Timeout != nil }):
		return "a timeout"
	default:
		return r.ResourceMatchers.problem()
	}
}

// Readiness returns the wait rule for o, or nil. With forDependents it is met as
// soon as the objects that come after o may go ahead.
func (c *Config) Readiness(o object.Object, forDependents bool) ready.Rule {
	for _, rule := range c.WaitRules {
		if rule.ResourceMatchers.match(o) {
			return func(live object.Object) (string, error) { return rule.check(live, forDependents) }
		}
	}
	return nil
}

func (r waitRule) check(o object.Object, forDependents bool) (string, error) {
	if r.SupportsObservedGeneration && o.Get("status", "observedGeneration") != o.Get("metadata", "generation") {
		return ready.Unobserved, nil
	}
	var wanted []string
	isMet := false
	for _, m := range r.ConditionMatchers {
		reason, _ := ready.HasCondition(m.Type, m.Status)(o) // which never fails
		if m.Failure && reason == "" {
			return "", errors.New(ready.Describe(ready.Condition(o, m.Type)))
		}
		if m.Success || m.UnblockChanges && forDependents {
			wanted, isMet = append(wanted, m.Type+"="+m.Status), isMet || reason == ""
		}
	}
	if isMet || wanted == nil {
		return "", nil
	}
	return "it has no condition " + strings.Join(wanted, " or "), nil
}
