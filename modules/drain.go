package modules

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	ignoreDaemonSets = salt.Flag("ignore_daemonsets",
		"Leave the Pods of DaemonSets, instead of refusing.").WithDefault(true)
	deleteEmptyDirData = salt.Flag("delete_emptydir_data", "Also remove Pods that would lose an emptyDir's data.")
	disableEviction    = salt.Flag("disable_eviction", "Delete Pods outright, whatever their disruption budgets say.")
	forceDrain         = salt.Flag("force", "Also remove Pods that no controller would bring back.")
)

var drainFunction = salt.Function{
	Name: "kubernetes.drain",
	Doc: `Cordon a Node and evict its Pods. Returns those that were evicted, and those that stay by design.

If a Pod may not be removed, nothing is changed. An eviction that a disruption
budget forbids is retried. The call fails if a Pod remains after the timeout,
and the Node then stays cordoned. A dry run lists the Pods, but asks no budget.`,
	Example: "salt deployer kubernetes.drain worker-1 delete_emptydir_data=True",
	Params: salt.List(
		param.NodeName, ignoreDaemonSets, deleteEmptyDirData, disableEviction, forceDrain, param.GracePeriodSeconds,
		param.WaitTimeout.WithDefault(int64(300)),
	),
	Keywords:       connection.Keywords,
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Redaction:      salt.ByField,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		name := param.NodeName.Of(call)
		drained, err := node.Drain(ctx, c, name, node.DrainOptions{
			IgnoreDaemonSets:   ignoreDaemonSets.Of(call),
			DeleteEmptyDirData: deleteEmptyDirData.Of(call),
			DisableEviction:    disableEviction.Of(call),
			Force:              forceDrain.Of(call),
			GracePeriod:        param.GracePeriodSeconds.OrNil(call),
			Timeout:            param.WaitTimeout.Of(call),
		})
		skipped := make([]any, len(drained.Skipped))
		for i, s := range drained.Skipped {
			skipped[i] = map[string]any{"pod": s.Pod, "reason": s.Reason}
		}
		result := map[string]any{"node": name, "evicted": drained.Evicted, "skipped": skipped, "errors": []any{}}
		if call.DryRun {
			result["comment"] = "This is a preview: the Node is not cordoned, and no Pod is evicted"
		}
		return result, err
	}),
}
