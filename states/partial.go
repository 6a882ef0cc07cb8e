package states

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	partName    = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The object's name, unless `object` is given."}
	partObject  = salt.Param{Name: "object", Type: salt.Name, None: salt.NoneIsRefused, Help: "The object's name."}
	partKind    = salt.Param{Name: "kind", Type: salt.Name, Required: true, Help: "Its kind, as kubectl names it."}
	partVersion = salt.Param{Name: "api_version", Type: salt.Name, Help: "Its API version, if the kind is ambiguous."}
	partSpace   = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused, Help: "Its namespace, if the kind has them."}
	partManager = salt.Param{Name: "field_manager", Type: salt.Name, Help: "The name under which the fields are owned; by default one of this state's own."}
	partKeys    = salt.Param{Name: "keys", Type: keyList, None: salt.NoneIsRefused}
	partNoForce = salt.Param{Name: param.ForceConflicts.Name, Type: salt.Bool, Default: false, Help: "Has no effect, and may stay when a present state is turned into this one."}
)

// A partial is one sort of part, with a state to set it and one to remove it.
type partial struct {
	// stem is the states' name without _present or _absent. noun is the part in a sentence.
	stem, noun string
	// kind is empty if the caller names it.
	kind schema.GroupKind
	// content is the argument of the present state, and the same name lists keys for the absent one.
	content salt.Param
	// removable is the type of that list, if it is not keyList.
	removable salt.Type
	extras    []salt.Param
	example   string

	// declare adds the part to an apply's body.
	declare func(t *partTarget, body object.Object) error
	// displace, if set, returns an edit for when an apply alone cannot set the part, or else nil.
	displace func(t *partTarget) (func(object.Object) error, error)
	// remove takes the keys that an argument lists out of o.
	remove func(t *partTarget, keys any, o object.Object) error
}

func (p partial) states() []salt.Function {
	params := []salt.Param{partName}
	if p.kind.Empty() {
		params = append(params, partKind, partVersion)
	}
	params = slices.Concat(params, []salt.Param{partSpace, partManager}, p.extras)
	keywords := slices.Concat([]salt.Param{partObject}, param.WaitKeywords, connection.Keywords)
	listed, alias := partKeys, partKeys
	listed.Name, listed.Help = p.content.Name, "The "+p.noun+" to remove, whoever set them."
	if p.removable != nil {
		listed.Type, alias.Type = p.removable, p.removable
	}
	alias.Help = "The same as `" + listed.Name + "`."
	address, _, _ := strings.Cut(p.example, "\n    - "+p.content.Name+":")
	return []salt.Function{{
		Loader: salt.States,
		Name:   "kubernetes." + p.stem + "_present",
		Doc: fmt.Sprintf(`Ensure that an object has some %s, and leave the rest of it alone.

What leaves the state is removed. The object is never created.`, p.noun),
		Example:  fmt.Sprintf("mine:\n  kubernetes.%s_present:%s", p.stem, p.example),
		Params:   slices.Concat(params[:1], []salt.Param{p.content}, params[1:], []salt.Param{param.ForceConflicts}),
		Keywords: keywords,
		Effect:   salt.Previewable,
		Run:      p.runPresent,
	}, {
		Loader: salt.States,
		Name:   "kubernetes." + p.stem + "_absent",
		Doc: fmt.Sprintf(`Ensure that an object lacks some %s. The object is never deleted.

If none are listed, it gives up all that the %s_present of the same ID has set.`, p.noun, p.stem),
		Example:  fmt.Sprintf("mine:\n  kubernetes.%s_absent:%s", p.stem, address),
		Params:   params,
		Keywords: slices.Concat([]salt.Param{listed, alias, partNoForce}, keywords),
		Effect:   salt.Previewable,
		Run:      p.runAbsent,
	}}
}
