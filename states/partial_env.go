package states

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/part"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	envVariables  = salt.Required("env", variables, "A map of names to text, or to a map with `valueFrom`.")
	container     = salt.Optional("container", salt.Name, "The container's name, unless there is only one, or a default one.")
	initContainer = salt.Optional("init_container", salt.Name, "Instead, an init container's name.")
)

var envPart = partial{
	stem: "env", noun: "environment variables", extras: salt.List(container, initContainer),
	content: envVariables.Untyped(),
	example: "\n    - kind: Deployment\n    - object: web\n    - env:\n        LOG_LEVEL: debug",
	declare: func(t *partTarget, body object.Object) error {
		return t.inContainer(t.live, func(c part.Container) { c.Declare(body, envVariables.Of(t.call)) })
	},
	replaceFirst: replaceSources,
	remove: func(t *partTarget, unwanted removal, o object.Object) error {
		return t.inContainer(o, func(c part.Container) { c.Remove(unwanted.keys) })
	},
}

func (t *partTarget) container(o object.Object) (part.Container, error) {
	name, initName := container.Of(t.call), initContainer.Of(t.call)
	if name != "" && initName != "" {
		return part.Container{}, errors.New("give either 'container' or 'init_container'")
	}
	return part.FindContainer(o, cmp.Or(name, initName), initName != "")
}

// inContainer calls use with the call's container in o.
func (t *partTarget) inContainer(o object.Object, use func(part.Container)) error {
	c, err := t.container(o)
	if err == nil {
		use(c)
	}
	return err
}

// replaceSources is for a value that is to replace another manager's valueFrom, or the
// reverse. An apply would leave the variable with both, which the server refuses.
func replaceSources(t *partTarget) (edit engine.EditFunc, err error) {
	declared := envVariables.Of(t.call)
	c, err := t.container(t.live)
	if err != nil {
		return nil, err
	}
	owners, err := t.opts.Manager.Read(t.live)
	if err != nil {
		return nil, err
	}
	for _, field := range c.Displaced(declared) {
		isShared, lost := owners.AsPart(t.opts.Part).OtherOwners(field)
		if lost != nil && !t.opts.Force {
			return nil, t.opts.ConflictError(lost)
		}
		if isShared {
			edit = func(o object.Object) error {
				return t.inContainer(o, func(c part.Container) { c.Overwrite(declared) })
			}
		}
	}
	return edit, nil
}

// variables gives each variable as in a container's env.
func variables(value any) ([]object.Object, error) {
	m, err := salt.Mapping(value)
	if err != nil {
		return nil, err
	}
	all := []object.Object{}
	for name, item := range m.All() {
		variable, err := readVariable(item)
		if err != nil {
			return nil, fmt.Errorf("key %s %w", name, err)
		}
		variable["name"], all = name, append(all, variable)
	}
	return all, nil
}

func readVariable(value any) (object.Object, error) {
	source, isMap := value.(python.Map)
	switch {
	case !isMap:
		text, err := salt.Text(value)
		return object.Object{"value": text}, err
	case len(source) != 1:
		return nil, errors.New("must be text, or a map with the one key valueFrom")
	case source.Has("value"):
		return readVariable(source.Get("value"))
	case !source.Has("valueFrom"):
		source = python.Dict("valueFrom", source)
	}
	document, err := readFields(object.Ref{}, source)
	fields := document.Object()
	if err == nil && len(fields.Map("valueFrom")) == 0 {
		err = errors.New("has a valueFrom that names no source")
	}
	return object.Object{"valueFrom": fields["valueFrom"]}, err
}
