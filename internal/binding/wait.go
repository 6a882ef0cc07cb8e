package binding

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// defaultTimeout is for the calls whose signature has none.
const defaultTimeout = 5 * time.Minute

// Waits reports whether the call asks to wait. A preview only looks.
func Waits(call *salt.Call) bool {
	return param.Wait.IfDeclared(call) || param.WaitForCompletion.IfDeclared(call) ||
		param.WaitFor.IfDeclared(call) != nil || len(param.HealthChecks.IfDeclared(call)) > 0
}

// WaitOptions returns a call's timeout, and sends its progress to Salt.
func WaitOptions(call *salt.Call) wait.Options {
	opts := wait.Options{
		Timeout: defaultTimeout, IsDefault: true, Since: call.Started,
		NoFailFast: param.FailFast.IsDeclared(call) && !param.FailFast.Of(call),
		Progress:   func(progress wait.Progress) { reportProgress(call, progress) },
	}
	if param.CallTimeout.IsSet(call) {
		opts.Timeout, opts.IsDefault = param.CallTimeout.Of(call), false
	}
	return opts
}

const progressTag = "salt/kubernetes/progress"

func reportProgress(call *salt.Call, progress wait.Progress) {
	seconds := int64(progress.Elapsed.Seconds())
	var lines []string
	objects := map[string]any{}
	for _, each := range progress.Objects {
		lines = append(lines, fmt.Sprintf("%s, after %ds: %s", each.Ref, seconds, each.Text))
		objects[each.Ref.Key()] = each.Text
	}
	data := map[string]any{"objects": objects, "pending": progress.Pending, "seconds": seconds}
	call.Progress(progressTag, lines, data)
}

// NewEngine returns the engine of a call that has no criteria.
func NewEngine(call *salt.Call, c *kube.Client) *engine.Engine {
	e := &engine.Engine{Client: c, Warn: call.Warn, OnlyLooks: call.IsReadOnly}
	e.Wait = engine.Wait{Enabled: Waits(call), Options: WaitOptions(call), HealthCheck: healthChecksOf(call)}
	e.CheckSuspension = (&deployed.Suspensions{Client: c}).Check
	if call.Subject != "" { // a lone function's dry run says nothing of what will happen
		e.Predictions = salt.Shared[engine.Predictions](call.Job)
	}
	return e
}

// NewEngineFor also checks the criteria of a call, and the annotations of its objects, before anything is written.
func NewEngineFor(call *salt.Call, c *kube.Client, objects ...object.Object) (*engine.Engine, error) {
	e := NewEngine(call, c)
	if !e.Wait.Enabled {
		return e, nil
	}
	for _, o := range objects {
		if _, err := ready.PolicyOf(o); err != nil {
			return nil, err
		}
	}
	all, err := readCriteria(call, objects)
	e.Wait.Criteria = all.of
	return e, err
}

var (
	onlyKind = salt.Key("kind", salt.Name)
	onlyName = salt.Key("name", salt.Name)
)

// A criterion is a rule, and the objects that it is for.
type criterion struct {
	rule       ready.Rule
	kind, name string
	// ofWorkloads leaves out the Services and the like that come with a set's workloads and custom resources.
	ofWorkloads bool
}

type criteria []criterion

func (c criterion) isFor(ref object.Ref) bool {
	isKind := c.kind == "" || registry.NamesKind(c.kind, ref.GroupKind())
	return isKind && (c.name == "" || c.name == ref.Name) && (!c.ofWorkloads || isWorkload(ref))
}

func isWorkload(ref object.Ref) bool {
	row := registry.For(ref.GroupKind())
	return row.Kind == "" || ready.RunsPods(ref)
}

func (all criteria) of(ref object.Ref) (rules []ready.Rule) {
	for _, c := range all {
		if c.isFor(ref) {
			rules = append(rules, c.rule)
		}
	}
	return rules
}

func readCriteria(call *salt.Call, objects []object.Object) (all criteria, err error) {
	value := param.WaitFor.IfDeclared(call)
	if value == nil {
		return nil, nil
	}
	for _, item := range python.AsList(value) {
		c, err := readCriterion(call, item)
		if err != nil {
			return nil, salt.Invalid(fmt.Errorf("'wait_for': %w", err))
		}
		isFor := func(o object.Object) bool { return c.isFor(o.Ref()) }
		c.ofWorkloads = c.kind == "" && slices.ContainsFunc(objects, func(o object.Object) bool {
			return isFor(o) && isWorkload(o.Ref())
		})
		if len(objects) > 0 && !slices.ContainsFunc(objects, isFor) {
			return nil, salt.Invalid(fmt.Errorf("'wait_for': no object is the %s",
				strings.TrimSpace(c.kind+" "+c.name)))
		}
		all = append(all, c)
	}
	return all, nil
}

func readCriterion(call *salt.Call, item any) (c criterion, err error) {
	if text, isText := item.(string); isText {
		c.rule, err = ready.ParseCriterion(text)
		return c, err
	}
	fields, isMap := item.(python.Map)
	if !isMap {
		return c, errors.New("each must be text, such as condition=Ready, or a map")
	}
	args, err := salt.BindKnown(salt.List(onlyKind, onlyName, param.Condition, param.ConditionStatus, param.JSONPath,
		param.WantedValue, param.WantedPattern), fields, "the key '%s' is unknown")
	if err != nil {
		return c, err
	}
	c.kind, c.name = onlyKind.Of(args), onlyName.Of(args)
	c.rule, _, err = CriterionOf(call, args)
	return c, err
}

// CriterionOf returns what args say to wait for, and its name in a message.
func CriterionOf(call *salt.Call, args salt.Args) (rule ready.Rule, name string, err error) {
	conditionType, path := param.Condition.Of(args), param.JSONPath.Of(args)
	hasValue := param.WantedValue.IsSet(args) || param.WantedPattern.IsSet(args)
	switch {
	case conditionType != "" && path != "":
		return nil, "", errors.New("wait_for accepts either 'condition' or 'jsonpath', not both")
	case conditionType == "" && path == "":
		return nil, "", errors.New("wait_for requires one of 'condition' and 'jsonpath'")
	case conditionType != "" && hasValue:
		return nil, "", errors.New("'value' and 'regex' go with 'jsonpath'; a condition takes 'status'")
	case conditionType != "":
		wanted, err := call.Str(param.ConditionStatus.Of(args))
		return ready.HasCondition(conditionType, wanted), fmt.Sprintf("condition=%s=%s", conditionType, wanted), err
	case strings.Contains(path, "}=") && !hasValue: // as kubectl spells it
		rule, err = ready.ParseCriterion("jsonpath=" + path)
		return rule, "jsonpath=" + path, err
	}
	accept, err := valueMatcher(call, args)
	if err == nil {
		rule, err = ready.HasField(path, accept)
	}
	return rule, "jsonpath=" + path, err
}

func valueMatcher(call *salt.Call, args salt.Args) (func(found any) bool, error) {
	if !param.WantedValue.IsSet(args) && !param.WantedPattern.IsSet(args) {
		return ready.IsTruthy, nil
	}
	pattern, err := regexp.Compile(param.WantedPattern.Of(args))
	if err != nil {
		return nil, fmt.Errorf("'regex' is malformed: %w", err)
	}
	wanted, err := typed.Convert(call, object.Ref{}, param.WantedValue.Of(args))
	return func(found any) bool {
		// Salt reads an unquoted True or 3 as it likes, whatever the field holds.
		_, wantsBool := wanted.(bool)
		_, isBool := found.(bool)
		a, b := ready.FormatValue(found), ready.FormatValue(wanted)
		return (wanted == nil || a == b || (wantsBool || isBool) && strings.EqualFold(a, b)) && pattern.MatchString(a)
	}, err
}
