// Package ready judges whether an object is ready, as a pure function of the
// object. It knows nothing of Salt or the network.
package ready

import (
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// CRD reports whether a CustomResourceDefinition is served. The error says why
// it never will be.
func CRD(crd object.Object) (bool, error) {
	names := condition(crd, "NamesAccepted")
	if names.Text("status") == "False" {
		return false, fmt.Errorf("its names are not accepted: %s", names.Text("message"))
	}
	return names.Text("status") == "True" && condition(crd, "Established").Text("status") == "True", nil
}

func condition(o object.Object, kind string) object.Object {
	for _, c := range o.Items("status", "conditions") {
		if c.Text("type") == kind {
			return c
		}
	}
	return nil
}
