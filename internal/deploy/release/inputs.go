package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// Inputs are the chart and its values, since its output may be random. Any value may be a secret, though,
// so without a key they are the part of the output that is the same in each rendering.
func (u *update) Inputs(ctx context.Context) (in engine.Inputs, err error) {
	r := u.renderer
	if in.Key, err = u.key(ctx); err != nil {
		return in, err
	}
	in.Rest = map[string]any{"the arguments": []any{r.CRDs, r.CreateNamespace}, "the chart": ChartOf(u.revision)}
	if in.Key == nil {
		in.Objects, err = u.stableObjects(ctx)
		return in, err
	}
	in.Rest["the chart"], in.Rest["the values"] = r.digest, chart.TypedValues(r.Values)
	if r.configured.UsesCapabilities() {
		var cluster plugin.Cluster
		cluster, err = r.cluster()
		in.Rest["the cluster's capabilities"] = r.configured.CapabilitiesOf(cluster)
	}
	return in, err
}

// key is known only to those who may read the release's Secrets.
func (u *update) key(ctx context.Context) ([]byte, error) {
	if u.history == nil {
		return u.Approval.Key, nil
	}
	secret, err := u.Client.Require(ctx, kube.Secrets, kube.Secrets.Ref(u.Namespace, u.desired.StoredIn))
	return fmt.Append(nil, secret.UID(), u.history.Latest().Info.FirstDeployed.UnixNano()), err
}

func (u *update) stableObjects(ctx context.Context) ([]object.Object, error) {
	rc, err := u.renderer.renderContext(ctx, u.revision.Version, u.desired.Operation)
	if err != nil {
		return nil, err
	}
	rc.Later = true
	later, err := u.renderer.renderInTime(ctx, rc)
	if err != nil {
		return nil, err
	}
	first, malformed := objectsOf(chart.Rendering{Manifest: u.revision.Manifest, Hooks: u.revision.Hooks}.Objects())
	again, err := objectsOf(later.Objects())
	crds, failure := objectsOf(u.renderer.crds, nil)
	stable := engine.DesiredOf(crds)
	for i := range min(len(first), len(again)) {
		u.learn(first[i].Desired)
		u.learn(again[i].Desired)
		stable = append(stable, object.Common(first[i].Desired, again[i].Desired))
	}
	return stable, errors.Join(malformed, err, failure)
}
