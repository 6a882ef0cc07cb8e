package resource

import (
	"slices"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestPodsAreTargetsOnlyWhenAskedFor(t *testing.T) {
	c, err := parseConfig(nil)
	testkit.Must(t, err)
	if len(c.rows) == 0 || slices.ContainsFunc(c.rows, func(row registry.Row) bool { return row.Kind == "Pod" }) {
		t.Errorf("the default kinds are %v", c.rows)
	}
}

func TestSlipInPillarIsRefusedRatherThanIgnored(t *testing.T) {
	for want, entry := range map[string]salt.Entry{
		"did you mean 'pod'":        {Key: "kinds", Value: []any{"Pods"}},
		"did you mean 'namespaces'": {Key: "namespace", Value: "shop"},
		"'only' is not supported":   {Key: "only", Value: "web"},
	} {
		_, err := parseConfig(salt.Map{entry})
		testkit.WantError(t, err, want)
	}
}

func TestEmptyListOfNamespacesDoesNotMeanAll(t *testing.T) {
	c, err := parseConfig(salt.Map{{Key: "namespaces", Value: []any{}}})
	testkit.Must(t, err)
	if len(c.namespaces) != 0 {
		t.Errorf("the namespaces are %q", c.namespaces)
	}
}
