package resource

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An inventory gathers the resources of a config, and what kept others out.
type inventory struct {
	config config
	server string
	// seen keeps an object from becoming two resources, by two spellings of its kind.
	seen      map[target]bool
	resources map[string]any
	// problems has the log level of each message.
	problems   map[string]any
	skipped    map[string]bool
	unnameable []string
}

func newInventory(c config, server string) *inventory {
	return &inventory{
		config: c, server: server,
		seen: map[target]bool{}, resources: map[string]any{}, problems: map[string]any{}, skipped: map[string]bool{},
	}
}

// add takes an object of a kind that is in group. live is nil if only pillar names it.
func (inv *inventory) add(e entry, group string, live object.Object) {
	exact := e.kind
	if !exact.hasRow() {
		exact.group = group
	}
	t := target{
		Kind: exact.String(), Namespace: e.namespace, Name: e.name, Cluster: inv.config.cluster, Server: inv.server,
	}
	if inv.seen[t] {
		return
	}
	inv.seen[t] = true
	n, fits := namesOf(inv.config.minion, inv.config.prefix, e)
	if !fits {
		inv.unnameable = append(inv.unnameable, n.id)
		return
	}
	inv.resources[n.id] = map[string]any{
		"id": n.id, "alias": n.alias, "stand_in": n.standIn, "uid": live.UID(), "address": t.encode(),
		"grains": grainsOf(n.id, e, live),
	}
}

// isKindUnavailable reports whether err is about one kind, and so no outage.
func isKindUnavailable(err error) bool {
	return errors.As(err, new(spellingError)) || kube.AsNotServed(err) != nil || apierrors.IsForbidden(err) ||
		apierrors.IsMethodNotSupported(err)
}

// skip notes, once for each kind, why it is unavailable.
func (inv *inventory) skip(k kind, err error) {
	switch {
	case inv.skipped[k.String()]:
	case errors.As(err, new(spellingError)):
		inv.problems[fmt.Sprintf("pillar resources:kubernetes: %v", err)] = "error"
	default:
		inv.problems[fmt.Sprintf("resources of kind %s are skipped: %v", k, err)] = "warning"
	}
	inv.skipped[k.String()] = true
}

// value is the inventory as the shim's inventory.py reads it.
func (inv *inventory) value() python.Map {
	if inv.unnameable != nil {
		const shown = 3
		inv.problems[fmt.Sprintf("%d objects are skipped, since their IDs would be too long or not plain text: %s",
			len(inv.unnameable), strings.Join(inv.unnameable[:min(shown, len(inv.unnameable))], ", "))] = "warning"
	}
	for _, key := range inv.config.ignored {
		problem := fmt.Sprintf("pillar resources:kubernetes: this mode ignores '%s'; mode: merge would use it", key)
		inv.problems[problem] = "warning"
	}
	if len(inv.resources)+len(inv.problems) == 0 && !inv.config.isForOtherMinion {
		inv.problems["pillar resources:kubernetes matches no object"] = "warning"
	}
	var resources []any
	for _, id := range slices.Sorted(maps.Keys(inv.resources)) {
		resources = append(resources, inv.resources[id])
	}
	return python.Dict(
		"resources", resources, "problems", inv.problems, "is_assigned", inv.config.isAssigned,
		"concurrency", inv.config.concurrency,
	)
}
