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
	// only this form can be in a list, or have a place in the job cache.
	id string
	// alias is as in pod:shop/x, which people write. Only a namespaced object has one.
	alias string
	// standIn takes the ID's place in the master's registry, as in pod:shop:x~c9016d81fca4.
	// A stock master adds what is registered to every wildcard, and so to the lists that
	// --batch makes of one; an ID in a list is therefore always meant. The registry also
	// cuts a long name off, and holds one minion for each, so each minion has its own.
	standIn string
}

// plainID leaves out what means something else in a target, and a stand-in's tilde.
var plainID = regexp.MustCompile(`^[\w.:@+=-]+$`)

// namesOf reports false for an object that no target could safely name.
func namesOf(minion, prefix string, e entry) (names, bool) {
	scope := prefix + e.kind.String()
	var n names
	if e.namespace != "" {
		scope += ":" + e.namespace
		n.alias = scope + "/" + e.name
	}
	n.id = scope + ":" + e.name
	hash := sha256.Sum256([]byte(minion + "\n" + n.id))
	tail := fmt.Sprintf("~%x", hash[:6])
	n.standIn = n.id[:min(len(n.id), registryLimit-len(tail))] + tail
	return n, len(n.id) <= fileLimit && plainID.MatchString(n.id)
}
