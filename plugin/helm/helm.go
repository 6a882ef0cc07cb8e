// Package helm is the built-in source plugin for Helm charts. Its options are internal to the bridge, and may change.
package helm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// Render is a plugin.Renderer. It gives what `helm template --include-crds` would, for the request's cluster.
func Render(ctx context.Context, request plugin.Request) (response plugin.Response, err error) {
	var options chart.Options
	if err := json.Unmarshal(request.Options, &options); err != nil {
		return response, err
	}
	options.Path = request.Path
	versions := chart.NewVersions(request.Versions)
	loader := chart.Loader{Access: options.Access, Files: request.Files, Root: request.Root}
	loaded, err := versions.Load(ctx, loader, options.Reference)
	if err != nil {
		return response, err
	}
	c, err := chart.Configure(loaded, options.Values)
	if err != nil {
		return response, err
	}
	var crds []plugin.Object
	if !options.SkipCRDs {
		if crds, err = c.CRDs(); err != nil {
			return response, err
		}
	}
	name, namespace := cmp.Or(options.ReleaseName, request.Name, c.Name()), cmp.Or(request.Namespace, "default")
	first, again, err := c.Twice(ctx, chart.FirstInstall(name, namespace, chart.WithKindsOf(crds, request.Cluster)))
	response.Objects, response.Again = slices.Concat(crds, first), slices.Concat(crds, again)
	response.Secrets, response.Versions = c.Secrets(), versions.Taken
	return response, err
}
