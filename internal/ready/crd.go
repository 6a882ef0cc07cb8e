package ready

import (
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// CRD reports whether a CustomResourceDefinition is served. The error says why
// it never will be.
func CRD(crd object.Object) (bool, error) {
	names := Condition(crd, "NamesAccepted")
	if names.Text("status") == "False" {
		return false, fmt.Errorf("its names are not accepted: %s", names.Text("message"))
	}
	return names.Text("status") == "True" && Condition(crd, "Established").Text("status") == "True", nil
}
