package owner

import (
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// IsRecord reports a Secret in which an app or a release keeps what it must remember.
func IsRecord(o object.Object) bool {
	return o.Ref().GroupKind() == registry.Secret && strings.HasPrefix(o.Text("type"), "salt-k8s-bridge/")
}
