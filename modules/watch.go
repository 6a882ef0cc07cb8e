package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/watch"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The settings of the engine kubernetes_watch, which docs/reference/watch-engine.md describes.
var (
	watchNamespaces   = salt.Key("namespaces", salt.TextList).RefusingNone()
	watchHeal         = salt.Key("heal", salt.TextList)
	healRBAC          = salt.Key("heal_rbac", salt.Bool)
	healClusterScoped = salt.Key("heal_cluster_scoped", salt.Bool)
	watchGrace        = salt.Key("grace", salt.Seconds).WithDefault(int64(30))
)

const (
	// eventReading is short, since an event that is due waits for it.
	eventReading = 5 * time.Millisecond
	// engineGCPercent keeps the memory low that a process which runs for good holds on to after a burst.
	engineGCPercent = 20
	// lockTimeout keeps a deploy that has just begun from holding up a worker.
	lockTimeout = 5 * time.Second
)

// watchHook is the engine's one call.
var watchHook = salt.Function{
	Loader:   salt.Hooks,
	Name:     "watch",
	Keywords: salt.List(watchNamespaces, watchHeal, healRBAC, healClusterScoped, watchGrace, connection.Keywords),
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		config, err := readWatchConfig(call)
		if err != nil {
			return nil, salt.Invalid(err)
		}
		reported, err := salt.As[python.Map](call.Ask("recall"))
		if err != nil {
			return nil, err
		}
		remembered, _ := salt.TextMap(reported) // as they were given
		if _, err := connection.Open(call); err != nil {
			return nil, err
		}
		defer debug.SetGCPercent(debug.SetGCPercent(engineGCPercent))
		watching, stop := context.WithCancel(ctx)
		go func() {
			defer stop()
			err = call.RunEngine(ctx, eventReading, func() error { return nil })
		}()
		watch.Run(watching, config, watchHost{call}, remembered)
		if ctx.Err() != nil {
			return nil, nil
		}
		return nil, err
	},
}

func readWatchConfig(call *salt.Call) (watch.Config, error) {
	config := watch.Config{
		Namespaces: watchNamespaces.Of(call), Grace: watchGrace.Of(call),
		HealsRBAC: healRBAC.Of(call), HealsClusterScoped: healClusterScoped.Of(call),
	}
	if watchNamespaces.IsSet(call) && len(config.Namespaces) == 0 {
		return config, errors.New("'namespaces' must not be empty; leave it out to watch all")
	}
	for _, namespace := range config.Namespaces {
		if err := deploy.CheckNamespace(namespace); err != nil {
			return config, fmt.Errorf("'namespaces': %w", err)
		}
	}
	for _, text := range watchHeal.Of(call) {
		namespace, name, _ := strings.Cut(text, "/")
		id := deploy.ID{Namespace: namespace, Name: name}
		if id.Check() != nil {
			return config, fmt.Errorf("'heal' has '%s', which is not NAMESPACE/NAME, as in shop/web", text)
		}
		if config.Namespaces != nil && !slices.Contains(config.Namespaces, namespace) {
			return config, fmt.Errorf("'heal' has '%s', but 'namespaces' lacks '%s'", text, namespace)
		}
		config.Heal = append(config.Heal, id)
	}
	return config, nil
}

type watchHost struct{ *salt.Call }

func (h watchHost) Open() (deploy.Options, func(watch.Event) error, error) {
	call := h.Fork()
	opts, err := binding.DeployOptions(call, deploy.ID{})
	if err == nil {
		opts.Warn, opts.OnLockWait, opts.Wait.Timeout = func(string) {}, func(string) {}, lockTimeout
	}
	send := func(e watch.Event) error {
		return call.Send(fmt.Sprintf("salt/kubernetes/%s/%s", e.Type, e.ID), eventData(call, e))
	}
	return opts, send, err
}

// Remember is lost only if the shim is, and with it all that it has remembered.
func (h watchHost) Remember(target, reported string) { _, _ = h.Ask("remember", target, reported) }

func eventData(call *salt.Call, e watch.Event) map[string]any {
	data := map[string]any{
		"kind": e.Kind, "namespace": e.Namespace, "name": e.Name, "revision": e.Latest.Number,
		"cluster": cmp.Or(connection.Alias.Of(call), connection.DefaultAlias), "suspended": e.Suspension != nil,
	}
	objects := map[string]any{}
	switch e.Type {
	case watch.Drift:
		for _, d := range e.Drifted() {
			objects[d.Ref.Key()] = driftData(d)
		}
	case watch.Health:
		data["healthy"], data["health"] = e.Unready == nil, string(e.Health())
		for _, u := range e.Unready {
			objects[u.Ref.Key()] = map[string]any{"status": string(u.State), "message": u.Message}
		}
	case watch.Healed:
		objects, _ = binding.Done("healed", e.Healing.Applied)["healed"].(map[string]any)
		data["remarks"] = texts(slices.Concat(e.Healing.Left, e.Healing.Refused))
	case watch.Backoff:
		data["reason"], data["seconds"] = e.Reason, int64(e.Delay.Seconds())
		return data
	}
	data["objects"] = objects
	return data
}

func driftData(d engine.Drift) map[string]any {
	data := map[string]any{
		"missing": d.Live == nil, "fields": texts(d.Fields), "manual_fields": texts(d.ManualFieldNames()),
		"managers": texts(d.Managers), "diff": d.Diff,
	}
	if d.Err != nil {
		data["problem"] = d.Cause()
	}
	return data
}

// texts is never nil, which Salt would get as None.
func texts(all []string) []string { return append([]string{}, all...) }
