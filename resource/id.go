package resource

import (
	"crypto/sha256"
	"fmt"
	"regexp"
)

const (
	// registryLimit is where the master's registry cuts an ID off.
	registryLimit = 53
	// fileLimit is the longest name of a folder in the master's job cache.
	fileLimit = 255
)

// names are what Salt knows one object by.
type names struct {
	// id is as in pod:shop:x. Salt's master takes a slash for a directory, so
	// only this form can have grains and a place in the job cache.
	id string
	// alias is as in pod:shop/x, which people write. Only a namespaced object has one.
	alias string
	// standIn takes the place of a long ID in the registry, where the Pods of
	// one workload would otherwise be cut down to the same entry.
	standIn string
}

// plainID leaves out what means something else in a target, and a stand-in's tilde.
var plainID = regexp.MustCompile(`^[\w.:@+=-]+$`)

// namesOf reports false for an object that no target could safely name.
func namesOf(prefix string, e entry) (names, bool) {
	scope := prefix + e.kind.String()
	var n names
	if e.namespace != "" {
		scope += ":" + e.namespace
		n.alias = scope + "/" + e.name
	}
	if n.id = scope + ":" + e.name; len(n.id) > registryLimit {
		hash := sha256.Sum256([]byte(n.id))
		tail := fmt.Sprintf("~%x", hash[:6])
		n.standIn = n.id[:registryLimit-len(tail)] + tail
	}
	return n, len(n.id) <= fileLimit && plainID.MatchString(n.id)
}
