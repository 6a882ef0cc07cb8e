package states

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	partName      = param.Name.WithHelp("The object's name, unless `object` is given.")
	partObject    = salt.Optional("object", salt.Name, "The object's name.").RefusingNone()
	partKind      = param.Kind.WithType(salt.Name).WithHelp("Its kind, as kubectl names it.")
	partVersion   = param.AnyAPIVersion.WithType(salt.Name).WithHelp("Its API version, if the kind is ambiguous.")
	partNamespace = param.InNamespace.WithHelp("Its namespace, if the kind has them.")
	partManager   = salt.Optional("field_manager", salt.Name,
		"The field manager, which the API server records as the owner of the written fields; by default each state has its own.")
	partKeys    = salt.Key("keys", keyList).RefusingNone()
	partNoForce = param.ForceConflicts.WithHelp(
		"Has no effect, and may stay when a present state is turned into this one.")
)

// A partial is one sort of part, with a state to set it and one to remove it.
type partial struct {
	// stem is the states' name without _present or _absent. noun is the part in a sentence.
	stem, noun string
	// kind is empty if the caller names it.
	kind schema.GroupKind
	// content is the argument of the present state, and the same name lists keys for the absent one.
	content salt.Param[any]
	// removable is the type of that list, if it is not keyList.
	removable salt.Type[removal]
	extras    salt.Params
	example   string

	// declare adds the part to an apply's body.
	declare func(t *partTarget, body object.Object) error
	// replaceFirst, if set, returns an edit for when an apply alone cannot set the part, or else nil.
	replaceFirst func(t *partTarget) (engine.EditFunc, error)
	// remove takes what an argument lists out of o.
	remove func(t *partTarget, unwanted removal, o object.Object) error
}

// A removal is what an absent state lists. Only fields_absent has paths or fields.
type removal struct {
	keys   []string
	paths  []object.Path
	fields python.Map
}

// removalParams returns the two names under which the absent state takes its list.
func (p partial) removalParams() (listed, alias salt.Param[removal]) {
	alias = partKeys.WithHelp("The same as `" + p.content.Name + "`.")
	if p.removable != nil {
		alias.Type = p.removable
	}
	listed = alias.WithHelp("The " + p.noun + " to remove, whoever set them.")
	listed.Name = p.content.Name
	return listed, alias
}

func (p partial) states() []salt.Function {
	params := salt.List(partName)
	if p.kind.Empty() {
		params = salt.List(params, partKind, partVersion)
	}
	params = salt.List(params, partNamespace, partManager, p.extras)
	keywords := salt.List(partObject, param.WaitKeywords)
	listed, alias := p.removalParams()
	address, _, _ := strings.Cut(p.example, "\n    - "+p.content.Name+":")
	return []salt.Function{{
		Name: "kubernetes." + p.stem + "_present",
		Doc: fmt.Sprintf(`Ensure that an object has the given %s, and leave the rest of it alone.

What you remove from the state is removed from the object. The object must exist.`, p.noun),
		Example:  fmt.Sprintf("mine:\n  kubernetes.%s_present:%s", p.stem, p.example),
		Params:   salt.List(params[:1], p.content, params[1:], param.ForceConflicts),
		Keywords: keywords,
		Effect:   salt.Previewable,
		Run:      binding.SharingReads(p.runPresent),
	}, {
		Name: "kubernetes." + p.stem + "_absent",
		Doc: fmt.Sprintf(`Ensure that an object does not have the given %s. The object is never deleted.

If none are listed, it removes what only the %s_present state with the same ID has set.`, p.noun, p.stem),
		Example:  fmt.Sprintf("mine:\n  kubernetes.%s_absent:%s", p.stem, address),
		Params:   params,
		Keywords: salt.List(listed, alias, partNoForce, keywords),
		Effect:   salt.Previewable,
		Run:      binding.SharingReads(p.runAbsent),
	}}
}
