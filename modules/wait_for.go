package modules

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/wait"
)

var (
	waitNamespace = salt.Param{Name: "namespace", Type: salt.Text, Help: "Its namespace, if the kind has them; by default `default`."}
	condition     = salt.Param{Name: "condition", Type: salt.Text, Help: "The type of a status condition, such as `Available`."}
	status        = salt.Param{Name: "status", Type: salt.Any, Default: "True", Help: "The status that the condition must have."}
	jsonPath      = salt.Param{Name: "jsonpath", Type: salt.Text, Help: "Instead of a condition, a field such as `.status.phase`. On its own, it must be true or not empty."}
	wantedValue   = salt.Param{Name: "value", Type: salt.Any, Help: "The value that the field must have."}
	wantedPattern = salt.Param{Name: "regex", Type: salt.Text, Help: "A regular expression (RE2) that must occur in the field."}
)

var waitFor = salt.Function{
	Loader:   salt.Modules,
	Name:     "kubernetes.wait_for",
	Doc:      "Wait until an object, which need not exist yet, has a condition or a field. Returns True.",
	Example:  "salt '*' kubernetes.wait_for web deployment namespace=shop condition=Available",
	Params:   []salt.Param{objectName, kind, waitNamespace, condition, status, jsonPath, wantedValue, wantedPattern, waitTimeout},
	Keywords: slices.Concat([]salt.Param{anyAPIVersion}, connection.Keywords),
	Effect:   salt.ReadOnly,
	Run:      connected(runWaitFor),
}

func runWaitFor(ctx context.Context, call *salt.Call, c *cluster.Client) (any, error) {
	rule, criterion, err := criterionOf(call, call.Args)
	if err != nil {
		return nil, err
	}
	resource, ref, err := locate(ctx, call.Args, c, "default")
	if err != nil {
		return nil, err
	}
	goal := wait.Goal{
		Resource: resource, Ref: ref, Only: rule,
		Text: fmt.Sprintf("%s/%s to match %s", salt.Arg[string](call.Args, kind), ref.Name, criterion),
	}
	_, err = wait.For(ctx, c, []wait.Goal{goal}, waitOptions(call))
	return true, err
}

// criterionOf returns what args say to wait for, and its name in a message.
func criterionOf(call *salt.Call, args salt.Args) (rule ready.Rule, name string, err error) {
	conditionType, path := salt.Arg[string](args, condition), salt.Arg[string](args, jsonPath)
	switch {
	case conditionType != "" && path != "":
		return nil, "", errors.New("wait_for accepts either 'condition' or 'jsonpath', not both")
	case conditionType == "" && path == "":
		return nil, "", errors.New("wait_for requires one of 'condition' and 'jsonpath'")
	case conditionType != "" && (args.Has(wantedValue) || args.Has(wantedPattern)):
		return nil, "", errors.New("'value' and 'regex' go with 'jsonpath'; a condition takes 'status'")
	case conditionType != "":
		wanted, err := call.Str(salt.Arg[any](args, status))
		return ready.HasCondition(conditionType, wanted), fmt.Sprintf("condition=%s=%s", conditionType, wanted), err
	case strings.Contains(path, "}=") && !args.Has(wantedValue) && !args.Has(wantedPattern): // as kubectl spells it
		rule, err = ready.ParseCriterion("jsonpath=" + path)
		return rule, "jsonpath=" + path, err
	}
	accept, err := acceptance(call, args)
	if err == nil {
		rule, err = ready.HasField(path, accept)
	}
	return rule, "jsonpath=" + path, err
}

func acceptance(call *salt.Call, args salt.Args) (func(found any) bool, error) {
	if !args.Has(wantedValue) && !args.Has(wantedPattern) {
		return ready.IsTruthy, nil
	}
	pattern, err := regexp.Compile(salt.Arg[string](args, wantedPattern))
	if err != nil {
		return nil, fmt.Errorf("'regex' is malformed: %w", err)
	}
	wanted, err := typed.Convert(call, object.Ref{}, salt.Arg[any](args, wantedValue))
	return func(found any) bool {
		// Salt reads an unquoted True or 3 as it likes, whatever the field holds.
		_, wantsBool := wanted.(bool)
		_, isBool := found.(bool)
		a, b := ready.Spell(found), ready.Spell(wanted)
		return (wanted == nil || a == b || (wantsBool || isBool) && strings.EqualFold(a, b)) && pattern.MatchString(a)
	}, err
}
