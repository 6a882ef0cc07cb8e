package modules

import (
	"context"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var ping = salt.Function{
	Name:           "kubernetes.ping",
	Doc:            "Return True if the API server answers and accepts the credentials, and otherwise fail with the reason.",
	Example:        "salt '*' kubernetes.ping",
	Effect:         salt.ReadOnly,
	IgnoresUnknown: true,
	Run: binding.Connected(func(ctx context.Context, _ *salt.Call, c *kube.Client) (any, error) {
		return true, c.Ping(ctx)
	}),
}

var clusterInfo = salt.Function{
	Name:           "kubernetes.cluster_info",
	Doc:            "Return the API server's version, its health (`ok`, or its list of checks) and its API groups.",
	Example:        "salt '*' kubernetes.cluster_info",
	Effect:         salt.ReadOnly,
	IgnoresUnknown: true,
	Redaction:      salt.ByField,
	Run: binding.Connected(func(ctx context.Context, _ *salt.Call, c *kube.Client) (any, error) {
		groups, err := c.Groups(ctx)
		if err != nil {
			return nil, err
		}
		names := make([]string, len(groups))
		for i, group := range groups {
			names[i] = group.Name
		}
		slices.Sort(names)
		version, err := c.Version(ctx)
		return map[string]any{
			"server_version": map[string]any(version), "healthz": c.Health(ctx), "api_groups": names,
		}, err
	}),
}

var listClusters = salt.Function{
	Name:      "kubernetes.list_clusters",
	Doc:       "Return the aliases that `cluster=` takes, `default` among them.",
	Example:   "salt '*' kubernetes.list_clusters",
	Strict:    true,
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       func(_ context.Context, call *salt.Call) (any, error) { return connection.Aliases(call) },
}

var (
	apiGroup       = salt.Optional("api_group", salt.Text, "Only the kinds of this API group. For the core group, pass an empty string.")
	withNamespaces = salt.Optional("namespaced", salt.Bool, "True lists only namespaced kinds, and False only cluster-scoped ones.")
)

var apiResources = salt.Function{
	Name:      "kubernetes.api_resources",
	Doc:       "List the kinds that the cluster serves, each in its preferred version.",
	Example:   "salt '*' kubernetes.api_resources api_group=apps",
	Params:    salt.List(apiGroup, withNamespaces),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		kinds, broken, err := c.Kinds(ctx)
		for version, cause := range broken {
			call.Warn(fmt.Sprintf("the kinds of %s are left out: %v", version, cause))
		}
		group, namespaced, listed := apiGroup.OrNil(call), withNamespaces.OrNil(call), []any{}
		for _, k := range kinds {
			if (group == nil || *group == k.Group()) && (namespaced == nil || *namespaced == k.Namespaced) {
				listed = append(listed, python.Dict(
					"name", k.Plural, "kind", k.Kind, "api_version", k.APIVersion, "namespaced", k.Namespaced,
					"short_names", append([]string{}, k.ShortNames...), "verbs", append([]string{}, k.Verbs...),
				))
			}
		}
		return listed, err
	}),
}
