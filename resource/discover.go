package resource

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// discoveryTimeout is short because the minion answers nothing meanwhile.
const discoveryTimeout = 10 * time.Second

var pillarBlock = salt.Param{Name: "config", Type: salt.Mapping}

// discoverHook returns {"grains": {ID: grains}, "aliases": {alias: ID}}.
var discoverHook = salt.Function{
	Loader: salt.Hooks,
	Name:   "resource.discover",
	Params: []salt.Param{pillarBlock},
	Effect: salt.ReadOnly,
	Run:    discover,
}

func discover(ctx context.Context, call *salt.Call) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	cfg, err := parseConfig(salt.Arg[salt.Map](call.Args, pillarBlock))
	if err != nil {
		return nil, salt.Invalid(fmt.Errorf("pillar resources:kubernetes: %w", err))
	}
	client, err := connection.OpenWith(call, nil)
	if err != nil {
		return nil, err
	}
	grains, aliases := map[string]any{}, map[string]any{}
	for _, row := range cfg.rows {
		objects, err := list(ctx, client, row, cfg)
		if cluster.AsNotServed(err) != nil || apierrors.IsForbidden(err) {
			call.Warn(fmt.Sprintf("resources of kind %s are skipped: %v", row.Name, err))
		} else if err != nil {
			return nil, fmt.Errorf("list the kind %s: %w", row.Name, err)
		}
		for _, o := range objects {
			id, alias := ids(row, o.Ref())
			if grains[id] = grainsOf(row, o); alias != "" {
				aliases[alias] = id
			}
		}
	}
	return map[string]any{"grains": grains, "aliases": aliases}, nil
}

// list returns what it could list, also with an error.
func list(ctx context.Context, c *cluster.Client, row registry.Row, cfg config) (all []object.Object, err error) {
	resource, err := c.Resource(ctx, row.APIVersion(), row.Kind)
	if notServed := cluster.AsNotServed(err); notServed != nil && notServed.Other != nil {
		resource = *notServed.Other
	} else if err != nil {
		return nil, err
	}
	scopes := cfg.namespaces
	if !resource.Namespaced {
		scopes = []string{""}
	}
	var forbidden error
	for _, namespace := range scopes {
		objects, err := c.List(ctx, resource, cluster.ListOptions{Namespace: namespace, LabelSelector: cfg.labelSelector, MetadataOnly: true})
		if apierrors.IsForbidden(err) {
			forbidden = err
		} else if err != nil {
			return nil, err
		}
		all = slices.Concat(all, objects)
	}
	return all, forbidden
}

func grainsOf(row registry.Row, o object.Object) map[string]any {
	ref := o.Ref()
	grains := map[string]any{"kind": row.Name, "name": ref.Name, "label": o.Map("metadata", "labels")}
	if ref.Namespace != "" {
		grains["namespace"] = ref.Namespace
	}
	return grains
}
