package modules

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

var waitFor = salt.Function{
	Name:    "kubernetes.wait_for",
	Doc:     "Wait until an object, which need not exist yet, has a condition or a field. Returns True.",
	Example: "salt '*' kubernetes.wait_for web deployment namespace=shop condition=Available",
	Params: salt.List(param.ObjectName, param.Kind, param.WaitNamespace, param.Condition, param.ConditionStatus,
		param.JSONPath, param.WantedValue, param.WantedPattern, param.WaitTimeout),
	Keywords:       salt.List(param.AnyAPIVersion, connection.Keywords),
	Effect:         salt.ReadOnly,
	IgnoresUnknown: true,
	Run:            binding.Connected(runWaitFor),
}

func runWaitFor(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	rule, criterion, err := binding.CriterionOf(call, call.Args)
	if err != nil {
		return nil, err
	}
	resource, ref, err := binding.Locate(ctx, call.Args, c, "default")
	if err != nil {
		return nil, err
	}
	goal := wait.Goal{
		Resource: resource, Ref: ref, Only: rule,
		Text: fmt.Sprintf("%s/%s to match %s", param.Kind.Of(call), ref.Name, criterion),
	}
	_, err = wait.For(ctx, c, []wait.Goal{goal}, binding.WaitOptions(call))
	return true, err
}
