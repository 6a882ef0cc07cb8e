package manifest

import (
	"errors"
	"reflect"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An Ambiguity is a value that may not be what its author meant, so that the live object decides.
type Ambiguity struct {
	// Path leads to it in the object as that is stored.
	Path object.Path
	// Readings are what it may stand for. The object has the first, and one that the live object holds stays.
	// If there are none, it stands for whatever the object has.
	Readings []any
	// IsHarmless, if set, lets it pass, given the object's value and the live one. It then becomes
	// Default, if there is one.
	IsHarmless func(given, held any) bool
	Default    any
	// Problem names the value, and gives the remedy.
	Problem string
}

// Misplaced is the ambiguity of an object that may be meant for another namespace than it gets.
// One that is there already stays.
func Misplaced(problem string) Ambiguity {
	return Ambiguity{Path: NamespacePath, IsHarmless: func(given, _ any) bool { return given == nil }, Problem: problem}
}

// Resolve gives o the reading of each ambiguous value, or refuses it. live may be nil.
func Resolve(o, live object.Object, ambiguities []Ambiguity, warn func(message string)) error {
	for _, a := range ambiguities {
		given, held := a.Path.ValueIn(o), a.Path.ValueIn(live)
		switch {
		case a.Readings != nil && given != a.Readings[0]: // it is overridden or ignored
		case a.IsHarmless != nil && a.IsHarmless(given, held):
			a.set(o, a.Default)
		case live != nil && (slices.Contains(a.Readings, held) || reflect.DeepEqual(given, held)):
			a.set(o, held)
			warn("its live value stays, but " + a.Problem)
		default:
			return errors.New(a.Problem)
		}
	}
	return nil
}

func (a Ambiguity) set(o object.Object, value any) {
	if value != nil {
		a.Path.Visit(o, func(parent map[string]any, key string) { parent[key] = value })
	}
}
