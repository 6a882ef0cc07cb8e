package resource

import (
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The keys of the pillar block.
var (
	kinds         = salt.Param{Name: "kinds", Type: salt.TextList}
	namespaces    = salt.Param{Name: "namespaces", Type: salt.TextList}
	labelSelector = salt.Param{Name: "label_selector", Type: salt.Text}
	mode          = salt.Param{Name: "mode", Type: salt.OneOf("discover")}
)

// A config is the pillar block `resources: kubernetes:`.
type config struct {
	rows []registry.Row
	// namespaces holds one empty name to mean them all.
	namespaces    []string
	labelSelector string
}

// parseConfig refuses a key that it does not know, since to ignore one could
// make targets of more objects than were meant.
func parseConfig(block salt.Map) (config, error) {
	args, err := salt.Bind([]salt.Param{kinds, namespaces, labelSelector, mode}, block)
	if err != nil {
		return config{}, err
	}
	if args.Unknown != nil {
		return config{}, fmt.Errorf("'%s' is not supported", args.Unknown[0])
	}
	c := config{namespaces: salt.Arg[[]string](args, namespaces), labelSelector: salt.Arg[string](args, labelSelector)}
	if !args.Has(namespaces) {
		c.namespaces = []string{""}
	}
	for _, name := range salt.Arg[[]string](args, kinds) {
		row, err := rowNamed(name)
		if err != nil {
			return config{}, err
		}
		c.rows = append(c.rows, row)
	}
	for _, row := range registry.Named() {
		if row.Discovered && !args.Has(kinds) {
			c.rows = append(c.rows, row)
		}
	}
	return c, nil
}
