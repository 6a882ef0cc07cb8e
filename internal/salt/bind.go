package salt

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/spelling"
)

// Args are arguments that Bind has checked and converted.
type Args struct {
	values map[string]any
	// Unknown names the arguments that match no parameter.
	Unknown []string
}

// Bind matches arguments to parameters. A name that is unknown is let through,
// unless it looks like a slip of the pen: namespce=a must not act on "default".
func Bind(params []Param, given python.Map) (Args, error) {
	args := Args{values: make(map[string]any, len(params))}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	for name := range given.All() {
		if slices.Contains(names, name) {
			continue
		}
		if meant := spelling.Suggest(name, names); meant != "" {
			return args, fmt.Errorf("'%s' is unknown; did you mean '%s'?", name, meant)
		}
		args.Unknown = append(args.Unknown, name)
	}
	return args, args.convert(params, given)
}

func (a Args) convert(params []Param, given python.Map) error {
	for _, p := range params {
		value, err := p.convert(given)
		if err != nil {
			return fmt.Errorf("'%s' %w", p.Name, err)
		}
		a.values[p.Name] = value
	}
	return nil
}

func (p Param) convert(given python.Map) (any, error) {
	switch value := given.Get(p.Name); {
	case p.None == NoneIsRefused && given.Has(p.Name) && (value == nil || value == python.NoneText):
		return nil, errNone
	case value != nil:
		return p.Type(value)
	case p.None == NoneIsAValue && given.Has(p.Name):
		return None{}, nil
	case p.Default != nil:
		return p.Type(p.Default)
	case p.Required && p.None != NoneIsAllowed:
		return nil, errors.New("is required")
	default:
		return nil, nil
	}
}

// With returns the arguments for another list of parameters. Each takes its
// value from given, else from a, else from its default.
func (a Args) With(params []Param, given python.Map) (Args, error) {
	pending := slices.DeleteFunc(slices.Clone(params), func(p Param) bool { return a.Declares(p) && !given.Has(p.Name) })
	merged := Args{values: maps.Clone(a.values)}
	return merged, merged.convert(pending, given)
}

// Without returns the arguments with no value for a parameter.
func (a Args) Without(p Param) Args {
	a.values = maps.Clone(a.values)
	a.values[p.Name] = nil
	return a
}

// Has reports whether a parameter has a value, given or by default.
func (a Args) Has(p Param) bool { return a.lookup(p) != nil }

// Declares reports whether the function has a parameter at all.
func (a Args) Declares(p Param) bool {
	_, declared := a.values[p.Name]
	return declared
}

// Arg returns the value of a parameter, or T's zero value if it has none. T is
// what the parameter's Type gives.
func Arg[T any](a Args, p Param) T {
	var value T
	if found := a.lookup(p); found != nil {
		value = found.(T)
	}
	return value
}

// Optional returns the value of a parameter, or nil if it has none.
func Optional[T any](a Args, p Param) *T {
	if !a.Has(p) {
		return nil
	}
	return new(Arg[T](a, p))
}

func (a Args) lookup(p Param) any {
	value, declared := a.values[p.Name]
	if !declared {
		panic(fmt.Sprintf("parameter %q is not declared", p.Name))
	}
	return value
}

// Given is Arg for a parameter that the function may lack.
func Given[T any](args Args, p Param) (value T) {
	if args.Declares(p) {
		value = Arg[T](args, p)
	}
	return value
}
