package salt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// A Param declares a parameter whose value has the Go type T. A handler reads its argument through
// the declaration, as in param.Wait.Of(call).
type Param[T any] struct {
	Name     string
	Type     Type[T]
	Required bool
	// Default stands in for an argument that is left out or None. It is written as Salt would pass it.
	Default any
	None    NoneRule
	Help    string
	// Unlisted keeps a keyword out of the function's help, when a page of the manual covers it.
	Unlisted bool
	// Secret says that the argument is a credential or a Secret's data, which the job hides from the start of the call.
	Secret bool
}

// Optional declares a parameter that may be left out.
func Optional[T any](name string, convert Type[T], help string) Param[T] {
	return Param[T]{Name: name, Type: convert, Help: help}
}

// Required declares a parameter that must be given.
func Required[T any](name string, convert Type[T], help string) Param[T] {
	return Optional(name, convert, help).WithRequired(true)
}

// Key declares a parameter that needs no help: a key of a setting or of a map, or an argument of the shim's own.
func Key[T any](name string, convert Type[T]) Param[T] { return Optional(name, convert, "") }

// Flag declares a parameter that is true or false, and false by default.
func Flag(name, help string) Param[bool] { return Optional(name, Bool, help).WithDefault(false) }

// A NoneRule says what an argument of None means.
type NoneRule int

const (
	// NoneIsLeftOut treats None as if the argument had not been given.
	NoneIsLeftOut NoneRule = iota
	// NoneIsAllowed lets None satisfy a required parameter.
	NoneIsAllowed
	// NoneIsRefused is for a default that a missing pillar value must not select. It refuses the text "None" too.
	NoneIsRefused
	// NoneIsAValue gives None{}, for a keyword to which None means something.
	NoneIsAValue
)

// None is the argument of a parameter with NoneIsAValue.
type None struct{}

// Arguments are an Args or a *Call.
type Arguments interface {
	lookup(name string) (value any, isDeclared bool)
}

// Of returns the argument, or T's zero value if there is none. It panics if the function lacks the parameter.
func (p Param[T]) Of(args Arguments) T {
	if !p.IsDeclared(args) {
		panic(fmt.Sprintf("parameter %q is not declared", p.Name))
	}
	return p.IfDeclared(args)
}

// IfDeclared is Of for code that is shared with functions which lack the parameter.
func (p Param[T]) IfDeclared(args Arguments) (value T) {
	if found, _ := args.lookup(p.Name); found != nil {
		value = found.(T)
	}
	return value
}

// OrNil returns the argument, or nil if there is none.
func (p Param[T]) OrNil(args Arguments) *T {
	if value := p.Of(args); p.IsSet(args) {
		return &value
	}
	return nil
}

// IsSet reports whether the parameter has a value, given or by default.
func (p Param[T]) IsSet(args Arguments) bool {
	value, _ := args.lookup(p.Name)
	return value != nil
}

// IsDeclared reports whether the function has the parameter.
func (p Param[T]) IsDeclared(args Arguments) bool {
	_, isDeclared := args.lookup(p.Name)
	return isDeclared
}

// Given returns an argument for Bind or Args.With. T must be a type that Salt has too, such as string or bool.
func (p Param[T]) Given(value T) python.Entry { return python.Entry{Key: p.Name, Value: value} }

// WithDefault returns the parameter with another default.
func (p Param[T]) WithDefault(value any) Param[T] {
	p.Default = value
	return p
}

// WithHelp returns the parameter with another help text.
func (p Param[T]) WithHelp(help string) Param[T] {
	p.Help = help
	return p
}

// WithType returns the parameter with other checks of its argument.
func (p Param[T]) WithType(convert Type[T]) Param[T] {
	p.Type = convert
	return p
}

// WithRequired returns the parameter as a required or as an optional one.
func (p Param[T]) WithRequired(isRequired bool) Param[T] {
	p.Required = isRequired
	return p
}

// RefusingNone returns the parameter with NoneIsRefused.
func (p Param[T]) RefusingNone() Param[T] {
	p.None = NoneIsRefused
	return p
}

// AsSecret returns the parameter with Secret set.
func (p Param[T]) AsSecret() Param[T] {
	p.Secret = true
	return p
}

// In reports whether one of params has the parameter's name.
func (p Param[T]) In(params Params) bool { return params.includes(p.Name) }

// Untyped returns the parameter as Params holds it.
func (p Param[T]) Untyped() Param[any] {
	return Param[any]{p.Name, Untyped(p.Type), p.Required, p.Default, p.None, p.Help, p.Unlisted, p.Secret}
}

// inSignature returns the parameter as it works in a Python signature, where an argument that is left
// out arrives as None unless it has another default.
func (p Param[T]) inSignature() Param[T] {
	if p.None == NoneIsAValue || p.None == NoneIsRefused && p.Default == nil && !p.Required {
		p.None = NoneIsLeftOut
	}
	return p
}

// Params are parameters of any types, in order.
type Params []Param[any]

// A Listable is a Param of any type, or Params.
type Listable interface {
	appendTo(Params) Params
	includes(name string) bool
}

func (p Param[T]) appendTo(list Params) Params { return append(list, p.Untyped()) }
func (p Param[T]) includes(name string) bool   { return p.Name == name }
func (all Params) appendTo(list Params) Params { return append(list, all...) }
func (all Params) includes(name string) bool   { return all.index(name) >= 0 }

// List joins parameters, and lists of them, into a new list.
func List(items ...Listable) Params {
	size := 0
	for _, item := range items {
		nested, _ := item.(Params)
		size += max(len(nested), 1)
	}
	list := make(Params, 0, size)
	for _, item := range items {
		list = item.appendTo(list)
	}
	return list
}

// Without returns the parameters less those with the names of some others.
func (all Params) Without(unwanted ...Listable) (kept Params) {
	for i := range all {
		if !slices.ContainsFunc(unwanted, func(item Listable) bool { return item.includes(all[i].Name) }) {
			kept = append(kept, all[i])
		}
	}
	return kept
}

// AnySet reports whether any of the parameters has a value.
func (all Params) AnySet(args Arguments) bool {
	return slices.ContainsFunc(all, func(p Param[any]) bool { return p.IsSet(args) })
}

func (all Params) index(name string) int {
	for i := range all {
		if all[i].Name == name {
			return i
		}
	}
	return -1
}

// Arrange splits params into a signature and keywords. layout names those of
// the signature, in order; a "!" after a name leaves out its default. It panics on a name that
// params lack, so a misspelt layout fails every test that declares the functions.
func Arrange(layout string, params ...Listable) (signature, keywords Params) {
	keywords = List(params...)
	for word := range strings.FieldsSeq(layout) {
		name, required := strings.CutSuffix(word, "!")
		i := keywords.index(name)
		if i < 0 {
			panic(fmt.Sprintf("%q in the layout %q is no parameter", name, layout))
		}
		p := keywords[i]
		if required && p.None == NoneIsLeftOut {
			p.None = NoneIsAllowed
		}
		p.Required = p.Required || required
		signature, keywords = append(signature, p), slices.Delete(keywords, i, i+1)
	}
	return signature, keywords
}

// DryRun is the parameter that asks for a preview. Every function takes it as
// a keyword; list it in Params to give it a position.
var DryRun = Flag("dry_run", "Preview the result, and change nothing.")

var test = Flag("test", "The same as `dry_run`.")

// Preview has the two parameters that ask for a preview.
var Preview = List(DryRun, test)
