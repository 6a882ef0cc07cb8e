// Package states declares the state functions: the engine's changes in, Salt's
// changes and comment out. It knows nothing of HTTP or the wire.
package states

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Functions returns the state functions.
func Functions() []salt.Function {
	return binding.WithConnection(salt.States.Join(
		[]salt.Function{
			manifestPresent, manifestAbsent, appPresent, appAbsent, appGroupPresent, releasePresent, releaseAbsent,
			secretGenerated, objectReady, nodeDrained, nodeReady, modWatch, manifestAsSLS,
		},
		present.ForEachKind(), absent.ForEachKind(), nodeStates(), partialStates(),
	))
}

var stateName = salt.Required("name", salt.Any, "A label for the state; the manifests name the objects.")

// comments are what a state says after a change, in the preview of one, and if there is none.
type comments struct{ done, predicted, same string }

// describeChanges returns the outcome of the engine's changes. A real run has them under key.
func describeChanges(key string, changes engine.Changes, isPreview bool, says comments) salt.Outcome {
	outcome := salt.Outcome{Comment: says.done, Changes: binding.Done(key, changes)}
	if isPreview {
		outcome = salt.Outcome{Comment: says.predicted, Changes: binding.Predicted(changes)}
	}
	switch {
	case len(changes) == 0:
		outcome.Comment = binding.NoObjects
	case len(outcome.Changes) == 0:
		outcome.Comment = says.same
	}
	return outcome
}
