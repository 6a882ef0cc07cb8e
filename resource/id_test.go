package resource

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestBothFormsOfAnIDLeadBackToTheObject(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		row := rapid.SampledFrom(registry.Named()).Draw(t, "row")
		ref := object.Ref{APIVersion: row.APIVersion(), Kind: row.Kind, Name: rapid.StringMatching(`[a-z:.-]{1,8}`).Draw(t, "name")}
		if !row.ClusterScoped {
			ref.Namespace = rapid.StringMatching(`[a-z-]{1,8}`).Draw(t, "namespace")
		}
		id, alias := ids(row, ref)
		for _, form := range []string{id, alias} {
			if got, err := parseID(form); (form != "" || !row.ClusterScoped) && got != ref {
				t.Fatalf("%q gave %v, %v; want %v", form, got, err, ref)
			}
		}
	})
}

func TestIncompleteIDIsRefused(t *testing.T) {
	for _, id := range []string{"", "minion1", "pod:x", "pod:/x", "pod:shop/", "node:", "pods:shop/x"} {
		_, err := parseID(id)
		testkit.WantError(t, err, "is not a resource ID")
	}
}
