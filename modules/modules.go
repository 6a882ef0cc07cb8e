// Package modules declares the execution functions: Salt's arguments in,
// Salt-shaped values out. It knows nothing of HTTP or the wire.
package modules

import "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"

// Functions returns the execution functions.
func Functions() []salt.Function {
	return []salt.Function{applyFunction, deleteManifest, normaliseManifestInput, getObject, ping, execFunction}
}
