package resource

import (
	"context"
	"fmt"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

const (
	// discoveryTimeout is short because the minion answers nothing meanwhile.
	discoveryTimeout = 10 * time.Second
	listsAtOnce      = 8
)

var discoverHook = salt.Function{
	Loader:    salt.Hooks,
	Name:      "resource.discover",
	Params:    salt.List(pillarBlock, minionID),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       discover,
}

func discover(ctx context.Context, call *salt.Call) (any, error) {
	cfg, err := configOf(call)
	if err != nil {
		return nil, err
	}
	if cfg.offline {
		inv := newInventory(cfg, "")
		for _, e := range cfg.listed {
			inv.add(e, e.kind.group, nil)
		}
		return inv.value(), nil
	}
	client, err := connect(call, cfg.cluster)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	inv, done := newInventory(cfg, client.Server()), make(chan error, 1)
	// A credential plugin that hangs ignores the context.
	go func() { done <- inv.fill(ctx, client) }()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return inv.value(), err
		}
	case <-ctx.Done():
	}
	return nil, fmt.Errorf("%s gave no full answer in %s", client.Server(), discoveryTimeout)
}

// A scope is what one list, or one watch, covers.
type scope struct {
	kind     kind
	resource kube.Resource
	options  kube.ListOptions
}

func (c config) scopes(ctx context.Context, client *kube.Client, k kind) ([]scope, error) {
	r, k, err := k.resolve(ctx, client)
	if err != nil {
		return nil, err
	}
	in := c.namespaces
	if !r.Namespaced {
		in = []string{""}
	}
	// Only a kind with a spec has a status. So no Secret's or ConfigMap's data is ever fetched.
	metadataOnly := k.hasRow() && k.row.Shape() != registry.WithSpec
	all := make([]scope, len(in))
	for i, namespace := range in {
		all[i] = scope{
			k, r, kube.ListOptions{Namespace: namespace, LabelSelector: c.labelSelector, MetadataOnly: metadataOnly},
		}
	}
	return all, nil
}

func (s scope) entry(o object.Object) entry { return entry{s.kind, o.Ref().Namespace, o.Ref().Name} }

// fill fails as a whole in an outage, since a part would pass for all there is.
func (inv *inventory) fill(ctx context.Context, client *kube.Client) error {
	var scopes []scope
	for _, k := range inv.config.kinds {
		more, err := inv.config.scopes(ctx, client, k)
		if err := inv.skipUnavailable(k, err); err != nil {
			return err
		}
		scopes = append(scopes, more...)
	}
	objects, faults := make([][]object.Object, len(scopes)), make([]error, len(scopes))
	workqueue.ParallelizeUntil(context.WithoutCancel(ctx), listsAtOnce, len(scopes), func(i int) {
		objects[i], faults[i] = client.List(ctx, scopes[i].resource, scopes[i].options)
	})
	for i, s := range scopes {
		if err := inv.skipUnavailable(s.kind, faults[i]); err != nil {
			return err
		}
		for _, o := range objects[i] {
			// A rollout's old Pods are gone in seconds, and would fail every job until the next refresh.
			if !o.Terminating() || s.resource.GroupKind() != registry.Pod {
				inv.add(s.entry(o), s.resource.Group(), o)
			}
		}
	}
	return inv.addListed(ctx, client)
}

func (inv *inventory) addListed(ctx context.Context, client *kube.Client) error {
	byKind := map[string][]entry{}
	for _, e := range inv.config.listed {
		byKind[e.kind.String()] = append(byKind[e.kind.String()], e)
	}
	for _, same := range byKind {
		r, k, err := same[0].kind.resolve(ctx, client)
		if err != nil {
			if err := inv.skipUnavailable(k, err); err != nil {
				return err
			}
			continue
		}
		for _, e := range same {
			inv.add(entry{k, r.Ref(e.namespace, "").Namespace, e.name}, r.Group(), nil)
		}
	}
	return nil
}

// skipUnavailable skips a kind that is unavailable, and returns any other error.
func (inv *inventory) skipUnavailable(k kind, err error) error {
	if isKindUnavailable(err) {
		inv.skip(k, err)
	} else if err != nil {
		return fmt.Errorf("list the kind %s: %w", k, err)
	}
	return nil
}
