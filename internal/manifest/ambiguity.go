package manifest

import (
	"errors"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// An Ambiguity is a value that may not be what its author meant, so that the live object has the say.
type Ambiguity struct {
	// Path leads to it in the object as that is stored.
	Path object.Path
	// Readings are what it may stand for. The object has the first, and one that the live object holds stays.
	// If there are none, it is whatever the object has.
	Readings []any
	// Default is taken if the live object holds none of them. Without one the value is refused.
	Default any
	// OnlyIfSet passes over the ambiguity unless the live object has a value to lose.
	OnlyIfSet bool
	// Problem names the value, and gives the remedy.
	Problem string
}

// Misplaced is the ambiguity of an object that may be meant for another namespace than it gets. One that is there already stays.
func Misplaced(problem string) Ambiguity { return Ambiguity{Path: NamespacePath, Problem: problem} }

// Resolve gives o the reading of each ambiguous value, or refuses it. live may be nil.
func Resolve(o, live object.Object, ambiguities []Ambiguity, warn func(message string)) error {
	for _, a := range ambiguities {
		given, held := a.Path.ValueIn(o), a.Path.ValueIn(live)
		if a.Readings == nil && given != nil {
			a.Readings = []any{given}
		}
		switch {
		case a.Readings == nil || given != a.Readings[0]: // it is overridden or ignored
		case a.OnlyIfSet && (held == nil || held == ""):
		case live != nil && slices.Contains(a.Readings, held):
			if a.set(o, held); held != a.Default {
				warn("its live value stays, but " + a.Problem)
			}
		case a.Default != nil:
			a.set(o, a.Default)
		default:
			return errors.New(a.Problem)
		}
	}
	return nil
}

func (a Ambiguity) set(o object.Object, value any) {
	a.Path.Visit(o, func(parent map[string]any, key string) { parent[key] = value })
}
