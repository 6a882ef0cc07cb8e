// Package states declares the state functions: the engine's changes in, Salt's
// changes and comment out. It knows nothing of HTTP or the wire.
package states

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Functions returns the state functions.
func Functions() []salt.Function {
	return salt.States.Join(
		[]salt.Function{
			manifestPresent, manifestAbsent, appPresent, appAbsent, appGroupPresent, releasePresent, releaseAbsent,
			secretGenerated, objectReady, modWatch, manifestAsSLS,
		},
		present.ForEachKind(), absent.ForEachKind(), nodeStates(), partialStates(),
	)
}

var stateName = salt.Required("name", salt.Any, "A label for the state; the manifests name the objects.")
