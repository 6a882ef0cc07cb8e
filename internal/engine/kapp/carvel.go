package kapp

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// What kapp knows of Carvel's controllers without a Config. Their readiness is among the built-in health checks.

var (
	carvelApp         = schema.GroupKind{Group: "kappctrl.k14s.io", Kind: "App"}
	packageInstall    = schema.GroupKind{Group: "packaging.carvel.dev", Kind: "PackageInstall"}
	packageRepository = schema.GroupKind{Group: "packaging.carvel.dev", Kind: "PackageRepository"}
)

// installerGroups are the built-in change groups of the kinds that deploy other objects.
var installerGroups = map[schema.GroupKind]string{
	carvelApp: "kapp-controller-app", packageInstall: "kapp-controller-packageinstall",
}

// IsInstaller reports an App or a PackageInstall. kapp-controller deletes what it has installed with the rights of its
// ServiceAccount, so without those it would never go.
func IsInstaller(o object.Object) bool {
	return installerGroups[o.Ref().GroupKind()] != "" && !annotation.KappNoBuiltInGroups.In(o)
}

// OutlastsInstallers reports a ServiceAccount, a role or a binding.
func OutlastsInstallers(o object.Object) bool {
	kind := o.Ref().GroupKind()
	return (kind == registry.ServiceAccount || kind.Group == "rbac.authorization.k8s.io") &&
		!annotation.KappNoBuiltInGroups.In(o)
}

// visitCarvelUses visits the ConfigMaps and Secrets that one of kapp-controller's objects names.
func visitCarvelUses(o object.Object, visit registry.Visitor) {
	if kind := o.Ref().GroupKind(); kind == carvelApp || kind == packageInstall || kind == packageRepository {
		visitReferences(o, object.Path{"spec"}, o["spec"], visit)
	}
}

// visitReferences goes by the fields' names, such as kubeconfigSecretRef, below a path.
func visitReferences(o object.Object, at object.Path, tree any, visit registry.Visitor) {
	below := func(keys ...string) object.Path { return slices.Concat(at, keys) }
	switch v := tree.(type) {
	case []any:
		for i, item := range v {
			visitReferences(o, below(strconv.Itoa(i)), item, visit)
		}
	case map[string]any:
		for key, value := range v {
			switch {
			case key == "configMapRef":
				registry.For(registry.ConfigMap).VisitNamed(o, below(key, "name"), visit)
			case key == "secretRef" || strings.HasSuffix(key, "SecretRef"):
				registry.For(registry.Secret).VisitNamed(o, below(key, "name"), visit)
			default:
				visitReferences(o, below(key), value, visit)
			}
		}
	}
}

// keepPullSecret gives a placeholder for image pull secrets what secretgen-controller has filled it with.
func keepPullSecret(o, live object.Object) {
	const secretgen, key = "secretgen.carvel.dev/", ".dockerconfigjson"
	isPlaceholder := o.Get("metadata", "annotations", secretgen+"image-pull-secret") != nil
	if o.Ref().GroupKind() != registry.Secret || !isPlaceholder || annotation.KappNoSecretgenRules.In(o) {
		return
	}
	if filled := live.Get("data", key); filled != nil {
		delete(o.Map("stringData"), key)
		o.Set(filled, "data", key)
	}
}
