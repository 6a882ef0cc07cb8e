package owner

import (
	"fmt"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestWhoHoldsAnObject(t *testing.T) {
	signed := func(manager, sort, key string) string {
		return fmt.Sprintf(`managedFields: [{manager: %s, operation: Apply, fieldsV1: {"f:metadata": {"f:%s": {"f:%s": {}}}}}]`, manager, sort, key)
	}
	const release = "annotations: {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: shop}"
	const byChart = "labels: {app.kubernetes.io/instance: web}"
	const byFlux = "labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux}"
	for metadata, want := range map[string]string{
		release: "the release shop/web",
		release + ", " + signed("salt", "annotations", ReleaseName):                                "",
		release + ", ownerReferences: [{controller: true}]":                                        "",
		release + ", labels: {helm.toolkit.fluxcd.io/name: web}":                                   "Flux's HelmRelease web",
		release + ", labels: {" + PartOf + ": x}, " + signed("salt/app/shop/a", "labels", PartOf):  "the app shop/a",
		"labels: {" + PartOf + ": x}":                                                              "another ApplySet, by its label " + PartOf,
		byFlux:                                                                                     "Flux's Kustomization flux/apps",
		"annotations: {argocd.argoproj.io/tracking-id: 'store:apps/Deployment:shop/web'}":          "Argo CD's Application store",
		"annotations: {argocd.argoproj.io/tracking-id: 'store:apps/Deployment:shop/the-original'}": "",
		"labels: {argocd.argoproj.io/instance: store}":                                             "Argo CD's Application store",
		byChart: "",
		byChart + ", " + signed("kubectl", "labels", instance):           "",
		byChart + ", " + signed("argocd-controller", "labels", instance): "Argo CD's Application web",
	} {
		o := testkit.Object(t, "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: shop, "+metadata+"}")
		if got := Holder(o, ""); got != want {
			t.Errorf("%s gave %q, want %q", metadata, got, want)
		}
	}
}
