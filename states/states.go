// Package states declares the state functions: the engine's report in, Salt's
// changes and comment out. It knows nothing of HTTP or the wire.
package states

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Functions returns the state functions.
func Functions() []salt.Function {
	return slices.Concat(
		[]salt.Function{manifestPresent, manifestAbsent, appPresent, appAbsent, appGroupPresent, releasePresent, releaseAbsent, secretGenerated, objectReady, modWatch, manifestAsSLS},
		present.ForEachKind(), absent.ForEachKind(), nodeStates(), partialStates(),
	)
}

var stateName = salt.Param[any]{Name: "name", Type: salt.Any, Required: true, Help: "A label for the state; the manifests name the objects."}
