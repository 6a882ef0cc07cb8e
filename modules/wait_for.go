package modules

import (
	"context"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/drive"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/wait"
)

var waitFor = salt.Function{
	Loader:         salt.Modules,
	Name:           "kubernetes.wait_for",
	Doc:            "Wait until an object, which need not exist yet, has a condition or a field. Returns True.",
	Example:        "salt '*' kubernetes.wait_for web deployment namespace=shop condition=Available",
	Params:         []salt.Param{param.ObjectName, param.Kind, param.WaitNamespace, param.Condition, param.ConditionStatus, param.JSONPath, param.WantedValue, param.WantedPattern, param.WaitTimeout},
	Keywords:       slices.Concat([]salt.Param{param.AnyAPIVersion}, connection.Keywords),
	Effect:         salt.ReadOnly,
	IgnoresUnknown: true,
	Run:            drive.Connected(runWaitFor),
}

func runWaitFor(ctx context.Context, call *salt.Call, c *cluster.Client) (any, error) {
	rule, criterion, err := drive.CriterionOf(call, call.Args)
	if err != nil {
		return nil, err
	}
	resource, ref, err := drive.Locate(ctx, call.Args, c, "default")
	if err != nil {
		return nil, err
	}
	goal := wait.Goal{
		Resource: resource, Ref: ref, Only: rule,
		Text: fmt.Sprintf("%s/%s to match %s", salt.Arg[string](call.Args, param.Kind), ref.Name, criterion),
	}
	_, err = wait.For(ctx, c, []wait.Goal{goal}, drive.WaitOptions(call))
	return true, err
}
