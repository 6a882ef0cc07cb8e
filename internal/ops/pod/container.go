package pod

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// ChooseContainer returns name or, if that is empty, the Pod's default container. An empty result leaves the choice to
// the server, which takes a Pod's only one. That needs no right to read the Pod.
func ChooseContainer(ctx context.Context, c *kube.Client, pod object.Ref, name string) (string, error) {
	if name != "" {
		return name, nil
	}
	live, err := c.Get(ctx, kube.Pods, pod)
	if apierrors.IsForbidden(err) {
		return "", nil
	}
	return registry.DefaultContainer(live), kube.Explain(pod, "read", err)
}
