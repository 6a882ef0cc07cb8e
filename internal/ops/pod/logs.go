package pod

import (
	"cmp"
	"context"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Logs returns a container's log.
func Logs(ctx context.Context, c *kube.Client, pod object.Ref, opts corev1.PodLogOptions) ([]byte, error) {
	opts.LimitBytes = cmp.Or(opts.LimitBytes, new(int64(maxOutput+1)))
	stream, err := c.Logs(ctx, pod, &opts)
	if err != nil {
		return nil, kube.Explain(pod, "logs", err)
	}
	defer stream.Close() //nolint:errcheck // it is only read
	log, err := io.ReadAll(io.LimitReader(stream, maxOutput+1))
	if len(log) > maxOutput {
		err = fmt.Errorf("the log is longer than the limit of %d MiB; ask for a part of it", maxOutput>>20)
	}
	return log, kube.Explain(pod, "logs", err)
}
