package resource

import (
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// ids returns an object's ID and, if it is namespaced, its alias. People write
// pod:shop/x, but Salt's master takes a slash for a directory, so only
// pod:shop:x can have grains and a place in the job cache.
func ids(row registry.Row, ref object.Ref) (id, alias string) {
	if row.ClusterScoped {
		return row.Name + ":" + ref.Name, ""
	}
	scope := row.Name + ":" + ref.Namespace
	return scope + ":" + ref.Name, scope + "/" + ref.Name
}

// parseID reads either form of an ID.
func parseID(id string) (object.Ref, error) {
	kind, rest, _ := strings.Cut(id, ":")
	row, err := rowNamed(kind)
	ref := object.Ref{APIVersion: row.APIVersion(), Kind: row.Kind, Name: rest}
	// A name may hold colons, as system:node does, but a namespace never.
	if i := strings.IndexAny(rest, ":/"); !row.ClusterScoped && i >= 0 {
		ref.Namespace, ref.Name = rest[:i], rest[i+1:]
	}
	if err != nil || ref.Name == "" || !row.ClusterScoped && ref.Namespace == "" {
		return object.Ref{}, fmt.Errorf("'%s' is not a resource ID such as pod:shop/web or node:n1", id)
	}
	return ref, nil
}

func rowNamed(name string) (registry.Row, error) {
	var names []string
	for _, row := range registry.Named() {
		if row.Name == name {
			return row, nil
		}
		names = append(names, row.Name)
	}
	if meant := salt.Suggest(name, names); meant != "" {
		return registry.Row{}, fmt.Errorf("the kind '%s' is unknown; did you mean '%s'?", name, meant)
	}
	return registry.Row{}, fmt.Errorf("the kind '%s' is unknown; known are: %s", name, strings.Join(names, ", "))
}
