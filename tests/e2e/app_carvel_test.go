package e2e

import (
	"strings"
	"sync"
	"testing"
)

var installPackageInstalls sync.Once

// packageInstall returns one that installs as the ServiceAccount "installer". No controller runs for it.
func (e *env) packageInstall(spec ...M) M {
	const plural = "packageinstalls.packaging.carvel.dev"
	installPackageInstalls.Do(func() {
		e.create(y(`
			apiVersion: apiextensions.k8s.io/v1
			kind: CustomResourceDefinition
			metadata: {name: %s}
			spec:
			  group: packaging.carvel.dev
			  scope: Namespaced
			  names: {kind: PackageInstall, plural: packageinstalls}
			  versions:
			  - {name: v1alpha1, served: true, storage: true, subresources: {status: {}},
			     schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
			`, plural))
	})
	e.pathOf(plural, "") // which waits until it is served
	return object("packaging.carvel.dev/v1alpha1", "PackageInstall", "db",
		M{"spec": merged(M{"serviceAccountName": "installer"}, merged(spec...))})
}

var unawaited = kw{"wait": false}

func TestAccountOfAPackageInstallOutlastsIt(t *testing.T) {
	d := setupApp(t)
	binding := object(rbac, "RoleBinding", "installer", y("roleRef: {kind: Role, name: installer, apiGroup: rbac.authorization.k8s.io}"))
	rights := L{object("v1", "ServiceAccount", "installer"), object(rbac, "Role", "installer"), binding}
	d.deploy(held(d.packageInstall()), rights, unawaited)

	d.timesOut("PackageInstall", func(timeout kw) result { return d.attemptRemoval(timeout) })
	for _, kind := range []string{"serviceaccount", "role", "rolebinding"} {
		d.live(kind, "installer")
	}

	d.patch("packageinstalls.packaging.carvel.dev", "db", y("metadata: {finalizers: null}"))
	d.remove()
	d.hasNames("roles,rolebindings")
}

func TestPackageInstallGetsTheCurrentVersionOfItsValues(t *testing.T) {
	d := setupApp(t)
	install := d.packageInstall(y("values: [{secretRef: {name: one}}, {secretRef: {name: other}}]"))
	for _, version := range []string{"1", "2"} {
		d.deploy(install, kappAnnotated(secret("one", "size", version), "versioned", ""), unawaited)
		values := d.live("packageinstalls.packaging.carvel.dev", "db").List("spec.values")
		d.equal(pluck(values, "secretRef.name"), L{"one-ver-" + version, "other"})
	}
}

func TestPackageInstallIsAwaitedUntilItIsReconciled(t *testing.T) {
	d := setupApp(t)
	install := d.packageInstall()
	d.deployTimesOut("PackageInstall", install)
	report := func(condition string) {
		d.setStatus("packageinstalls.packaging.carvel.dev", "db", y(`{observedGeneration: 1,
			usefulErrorMessage: no such package, conditions: [{type: %s, status: "True", message: see above}]}`, condition))
	}
	report("ReconcileFailed")
	d.deployTimesOut("no such package", install)
	report("ReconcileSucceeded")
	d.deploy(install)
}

func TestPullSecretThatSecretgenFillsIsNotReset(t *testing.T) {
	const key, filled = ".dockerconfigjson", `{"auths": {"example.com": {}}}`
	placeholder := annotated(object("v1", "Secret", "pull", M{"type": "kubernetes.io/dockerconfigjson"}),
		"secretgen.carvel.dev/image-pull-secret", "")
	encoded := placeholder.With("data", M{key: toBase64("{}")})
	each(t, map[string]M{
		"data":       encoded,
		"stringData": placeholder.With("stringData", M{key: "{}"}),
		"opted out":  kappAnnotated(encoded, "disable-default-secretgen-rebase-rules", ""),
	}, func(e *env, pull M) {
		d := newDeployer(e, appKind)
		d.empty(d.deploy(pull).Warnings)
		d.patch("secret", "pull", M{"data": M{key: toBase64(filled)}})
		again, want := d.deploy(pull), "{}"
		if !strings.HasPrefix(d.caseName(), "opted") {
			d.unchanged(again)
			want = filled
		}
		d.equal(unbase64(d.live("secret", "pull").Text("data", key)), want)
	})
}
