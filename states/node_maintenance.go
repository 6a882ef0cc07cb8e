package states

import (
	"context"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var nodeDrained = salt.Function{
	Name: "kubernetes.node_drained",
	Doc: `Ensure that a Node is cordoned, and has no Pods but those of DaemonSets and static ones.

If a Pod may not be removed, nothing is changed. An eviction that a disruption budget
forbids is retried until the timeout. A preview asks the server about each eviction.`,
	Example: `worker-1:
  kubernetes.node_drained:
    - delete_emptydir_data: true`,
	Params: salt.List(param.NodeName, param.DrainParams),
	Effect: salt.Previewable,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		name, opts := param.NodeName.Of(call), binding.DrainOptions(call)
		drained, err := node.Drain(ctx, c, name, opts)
		outcome := salt.Outcome{Comment: "Node " + name + " is drained", Changes: map[string]any{}}
		if drained.HasCordoned {
			outcome.Changes["cordoned"] = true
		}
		if len(drained.Evicted) > 0 {
			outcome.Changes["evicted"] = drained.Evicted
		}
		if len(outcome.Changes) == 0 {
			outcome.Comment = "Node " + name + " is already drained"
		} else if call.DryRun && err == nil {
			var forecast node.Forecast
			forecast, err = node.Predict(ctx, c, name, opts)
			outcome.Comment = "Node " + name + " would be drained"
			if forecast.Blocked != nil {
				outcome.Comment += ", if these allow it before the timeout:\n" + strings.Join(forecast.Blocked, "\n")
			}
		}
		return outcome, err
	}),
}

var oldBootID = salt.Optional("old_boot_id", salt.Name,
	"The Node's boot ID before a reboot. Without it, the state may pass before the machine has gone down.").RefusingNone()

var nodeReady = salt.Function{
	Name: "kubernetes.node_ready",
	Doc: `Wait until a Node is Ready, and so are its DaemonSets' Pods and its static Pods. It changes nothing.

A Node looks Ready for a while after its kubelet has stopped, so the state also waits
for the kubelet's next heartbeat, which takes up to 10 s. With test=True it does not
wait, and a Node that is not ready gives None.`,
	Example: `worker-1:
  kubernetes.node_ready:
    - timeout: 600`,
	Params:   salt.List(param.NodeName, param.WaitTimeout.WithDefault(int64(300))),
	Keywords: salt.List(oldBootID),
	Effect:   salt.ReadOnly,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		name, expected := param.NodeName.Of(call), node.Expectation{OldBootID: oldBootID.Of(call)}
		outcome := salt.Outcome{Comment: "Node " + name + " is ready"}
		if !call.DryRun {
			return outcome, node.AwaitReady(ctx, c, name, expected, binding.WaitOptions(call))
		}
		health, err := node.Inspect(ctx, c, name)
		if whyNot := health.WhyNotReady(expected); whyNot != "" {
			outcome = salt.Outcome{Comment: fmt.Sprintf("This would wait for Node %s: %s", name, whyNot), Undecided: true}
		}
		return outcome, err
	}),
}
