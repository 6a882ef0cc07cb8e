package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// derivePolicyTypes gives a NetworkPolicy that declares no policyTypes those that it would get if it were
// new. The server derives them only while there are none, so rules of another type would have no effect.
func derivePolicyTypes(body, live object.Object, fields owner.ManagedFields) error {
	if live == nil || body.Map("spec") == nil || len(list(body, "policyTypes")) > 0 {
		return nil
	}
	owned, current := fields.View(), list(live, "policyTypes")
	hasRules := func(field string) bool {
		staysLive := body.Get("spec", field) == nil && owned.Get("spec", field) == nil
		return len(list(body, field)) > 0 || staysLive && len(list(live, field)) > 0
	}
	types := []any{"Ingress"}
	if hasRules("egress") {
		types = append(types, "Egress")
	}
	// The server would not have derived these, so somebody has chosen them, or has come to count on them.
	isChosen := !slices.Contains(current, "Ingress") ||
		slices.Contains(current, "Egress") && len(list(live, "egress")) == 0
	switch isShared, _ := fields.OtherOwners(".spec.policyTypes"); {
	case isChosen && (isShared || owned.Get("spec", "policyTypes") == nil):
		for _, name := range []string{"Ingress", "Egress"} {
			if field := strings.ToLower(name); len(list(body, field)) > 0 && !slices.Contains(current, any(name)) {
				return fmt.Errorf("its %s rules would have no effect, since its policyTypes lack %s; "+
					"declare policyTypes", field, name)
			}
		}
	case owned.Get("spec", "policyTypes") != nil || len(types) != len(current) || !slices.Contains(current, "Ingress"):
		body.Set(types, "spec", "policyTypes")
	}
	return nil
}

func list(policy object.Object, field string) []any {
	items, _ := policy.Get("spec", field).([]any)
	return items
}
