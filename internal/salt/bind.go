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
// unless it looks like a misspelling: namespce=a must not act on "default".
func Bind(params Params, given python.Map) (Args, error) {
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

// BindKnown is Bind, but refuses any unknown name. refusal is the format of that error.
func BindKnown(params Params, given python.Map, refusal string) (Args, error) {
	args, err := Bind(params, given)
	if err == nil && args.Unknown != nil {
		err = fmt.Errorf(refusal, args.Unknown[0])
	}
	return args, err
}

func (a Args) convert(params Params, given python.Map) error {
	for _, p := range params {
		value, err := p.convert(given)
		if err != nil {
			return fmt.Errorf("'%s' %w", p.Name, err)
		}
		a.values[p.Name] = value
	}
	return nil
}

func (p Param[T]) convert(given python.Map) (any, error) {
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
func (a Args) With(params Params, given python.Map) (Args, error) {
	isKept := func(p Param[any]) bool { return p.IsDeclared(a) && !given.Has(p.Name) }
	merged := Args{values: maps.Clone(a.values)}
	return merged, merged.convert(slices.DeleteFunc(slices.Clone(params), isKept), given)
}

// Without returns the arguments with no value for some parameters.
func (a Args) Without(unwanted Listable) Args {
	a.values = maps.Clone(a.values)
	for _, p := range List(unwanted) {
		a.values[p.Name] = nil
	}
	return a
}

func (a Args) lookup(name string) (value any, isDeclared bool) {
	value, isDeclared = a.values[name]
	return value, isDeclared
}
