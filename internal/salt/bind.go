package salt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Args are arguments that Bind has checked and converted.
type Args struct {
	values map[string]any
	// Unknown names the arguments that match no parameter.
	Unknown []string
}

// Bind matches arguments to parameters. A name that is unknown is let through,
// unless it looks like a slip of the pen: namespce=a must not act on "default".
func Bind(params []Param, given Map) (Args, error) {
	args := Args{values: make(map[string]any, len(params))}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	for name := range given.All() {
		if slices.Contains(names, name) {
			continue
		}
		if meant := Suggest(name, names); meant != "" {
			return args, fmt.Errorf("'%s' is unknown; did you mean '%s'?", name, meant)
		}
		args.Unknown = append(args.Unknown, name)
	}
	for _, p := range params {
		value, err := p.convert(given.Get(p.Name))
		if err != nil {
			return args, fmt.Errorf("'%s' %w", p.Name, err)
		}
		args.values[p.Name] = value
	}
	return args, nil
}

func (p Param) convert(value any) (any, error) {
	if value == nil {
		value = p.Default
	}
	switch {
	case value != nil:
		return p.Type(value)
	case p.Required:
		return nil, fmt.Errorf("is required")
	default:
		return nil, nil
	}
}

// Has reports whether a parameter has a value, given or by default.
func (a Args) Has(p Param) bool { return a.lookup(p) != nil }

// Arg returns the value of a parameter, or T's zero value if it has none. T is
// what the parameter's Type gives.
func Arg[T any](a Args, p Param) T {
	var value T
	if found := a.lookup(p); found != nil {
		value = found.(T)
	}
	return value
}

func (a Args) lookup(p Param) any {
	value, declared := a.values[p.Name]
	if !declared {
		panic(fmt.Sprintf("parameter %q is not declared", p.Name))
	}
	return value
}

// Suggest returns the name that word is a near miss of, or "".
func Suggest(word string, names []string) string {
	best, bestDistance := "", 0
	for _, name := range names {
		a, b := fold(word), fold(name)
		distance := levenshtein.ComputeDistance(a, b)
		// Two edits turn most short words into others, so there only a swap counts.
		near := distance <= 1 || distance == 2 && (len(b) > 7 || sameLetters(a, b))
		if near && (best == "" || distance < bestDistance) {
			best, bestDistance = name, distance
		}
	}
	return best
}

// fold makes dryRun, dry-run and dry_run one word.
func fold(word string) string {
	return strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(word))
}

func sameLetters(a, b string) bool {
	x, y := []byte(a), []byte(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}
