package modules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// WaitFor takes a state's own criteria.
var WaitFor = salt.Param{Name: "wait_for", Type: salt.Any,
	Help: "Wait for these instead of readiness: `condition=Ready`, `jsonpath={.status.phase}=Running`, " +
		"a map with the arguments of `kubernetes.wait_for`, or a list of such."}

var (
	onlyKind = salt.Param{Name: "kind", Type: salt.Name}
	onlyName = salt.Param{Name: "name", Type: salt.Name}
)

// A criterion is a rule, and the objects that it is for.
type criterion struct {
	rule       ready.Rule
	kind, name string
	// ofWorkloads spares the Services and the like that come with a set's workloads and custom resources.
	ofWorkloads bool
}

type criteria []criterion

func (c criterion) isFor(ref object.Ref) bool {
	isKind := c.kind == "" || strings.EqualFold(c.kind, ref.Kind) || registry.Find(c.kind).GroupKind() == ref.GroupKind()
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
	value := given[any](call.Args, WaitFor)
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	for _, item := range items {
		c, err := readCriterion(call, item)
		if err != nil {
			return nil, salt.Invalid(fmt.Errorf("'wait_for': %w", err))
		}
		isFor := func(o object.Object) bool { return c.isFor(o.Ref()) }
		c.ofWorkloads = c.kind == "" && slices.ContainsFunc(objects, func(o object.Object) bool { return isFor(o) && isWorkload(o.Ref()) })
		if len(objects) > 0 && !slices.ContainsFunc(objects, isFor) {
			return nil, salt.Invalid(fmt.Errorf("'wait_for': no object is the %s", strings.TrimSpace(c.kind+" "+c.name)))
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
	fields, isMap := item.(salt.Map)
	if !isMap {
		return c, errors.New("each must be text, such as condition=Ready, or a map")
	}
	args, err := salt.Bind([]salt.Param{onlyKind, onlyName, condition, status, jsonPath, wantedValue, wantedPattern}, fields)
	if err != nil {
		return c, err
	}
	if args.Unknown != nil {
		return c, fmt.Errorf("the key '%s' is unknown", args.Unknown[0])
	}
	c.kind, c.name = salt.Arg[string](args, onlyKind), salt.Arg[string](args, onlyName)
	c.rule, _, err = criterionOf(call, args)
	return c, err
}
