package registry_test

import (
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestSpellingsAreAlikeOnlyWhereTheServerIsKnownToStoreThemSo(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind, a, b string
		alike                  bool
	}{
		{"v1", "ResourceQuota", "spec: {hard: {cpu: 0.5}}", "spec: {hard: {cpu: 500m}}", true},
		{"v1", "ResourceQuota", "spec: {hard: {cpu: 0.5}}", "spec: {hard: {cpu: 501m}}", false},
		{"v1", "ResourceQuota", "spec: {hard: {memory: 1Ki}}", "spec: {hard: {memory: 1024}}", false},
		{"v1", "ConfigMap", "data: {cpu: '0.5'}", "data: {cpu: 500m}", false},
		{"v1", "Pod", "spec: {hostNetwork: false}", "spec: {}", true},
		{"v1", "Pod", "spec: {enableServiceLinks: false}", "spec: {}", false},
		{"v1", "Pod", "spec: {priority: 4294967297}", "spec: {priority: 1}", false},
		{"v1", "Pod", "spec: {fromALaterRelease: a}", "spec: {fromALaterRelease: b}", false},
		{"v1", "Pod", "spec: {HostNetwork: true}", "spec: {hostNetwork: true}", false},
		{"v1", "Service", "spec: {ports: [{targetPort: 80}]}", "spec: {ports: [{targetPort: '80'}]}", false},
		{"autoscaling/v1", "HorizontalPodAutoscaler", "spec: {maxReplicas: 0}", "spec: {}", false},
		{"gateway.networking.k8s.io/v1", "HTTPRoute", "spec: {hostnames: []}", "spec: {}", false},
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition", "spec: {versions: [{schema: {openAPIV3Schema: {items: {later: a}}}}]}",
			"spec: {versions: [{schema: {openAPIV3Schema: {items: {later: b}}}}]}", false},
		{"example.com/v1", "Widget", "spec: {on: false}", "spec: {}", false},
	} {
		ref := object.Ref{APIVersion: c.apiVersion, Kind: c.kind}
		if registry.StoredAlike(ref, testkit.Object(t, c.a), testkit.Object(t, c.b)) != c.alike {
			t.Errorf("%s: %s and %s: alike is not %t", c.kind, c.a, c.b, c.alike)
		}
	}
}
