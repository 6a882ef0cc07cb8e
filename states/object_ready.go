package states

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

var objectReady = salt.Function{
	Name: "kubernetes.object_ready",
	Doc: `Wait until an object, which need not exist yet, is ready. It changes nothing.

With test=True an object that is not ready gives None, since an earlier state may still fix it.`,
	Example: `coredns:
  kubernetes.object_ready:
    - kind: Deployment
    - namespace: kube-system`,
	Params: param.ObjectReadyParams,
	Effect: salt.ReadOnly,
	Run: binding.SharingReads(func(ctx context.Context, call *salt.Call) (any, error) {
		goal, status, err := binding.AwaitObject(ctx, call)
		switch {
		case err != nil:
			return undecidedIf(call.DryRun && (kube.AsNotServed(err) != nil || kube.MayYetBeServed(err)), err)
		case status.State != wait.Ready:
			return salt.Outcome{
				Comment: fmt.Sprintf("This would wait for %s: %s", goal.Ref, status.Message), Undecided: true,
			}, nil
		default:
			return salt.Outcome{Comment: goal.Ref.String() + " is ready"}, nil
		}
	}),
}
