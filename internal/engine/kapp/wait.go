package kapp

import (
	"errors"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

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

// Readiness returns the wait rule for o, or nil. With forOthers it is met as
// soon as the objects that come after o may go ahead.
func (c *Config) Readiness(o object.Object, forOthers bool) ready.Rule {
	for _, rule := range c.WaitRules {
		if rule.ResourceMatchers.match(o) {
			return func(live object.Object) (string, error) { return rule.check(live, forOthers) }
		}
	}
	return nil
}

func (r waitRule) check(o object.Object, forOthers bool) (string, error) {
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
		if m.Success || m.UnblockChanges && forOthers {
			wanted, isMet = append(wanted, m.Type+"="+m.Status), isMet || reason == ""
		}
	}
	if isMet || wanted == nil {
		return "", nil
	}
	return "it has no condition " + strings.Join(wanted, " or "), nil
}
