package resource

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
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

// A target is the address of a resource. The shim keeps it from discovery, as
// text, and hands it back as a call's Subject; so no ID is ever parsed.
type target struct {
	// Kind is as parseKind reads it.
	Kind, Namespace, Name string
	// Cluster is the alias, if there is one, and Server where that led at discovery.
	Cluster, Server string
}

func (t target) encode() string {
	text, _ := json.Marshal(t) // it holds nothing but text
	return string(text)
}

func targetOf(call *salt.Call) (t target, k kind, err error) {
	if err := json.Unmarshal([]byte(call.Subject), &t); err != nil {
		return t, k, fmt.Errorf("read the resource's address: %w", err)
	}
	k, err = parseKind(t.Kind)
	return t, k, err
}

// connect refuses another cluster, where an object of the same name is a different object.
func (t target) connect(call *salt.Call) (*kube.Client, error) {
	c, err := connect(call, t.Cluster)
	if err == nil && t.Server != "" && t.Server != c.Server() {
		return nil, fmt.Errorf("this resource was found at %s, but the settings now lead to %s; run saltutil.refresh_resources", t.Server, c.Server())
	}
	return c, err
}

func connect(call *salt.Call, alias string) (*kube.Client, error) {
	return connection.OpenWith(call, clusterArgument(alias)...)
}

func clusterArgument(alias string) python.Map {
	if alias == "" {
		return nil
	}
	return python.Map{connection.Alias.Given(alias)}
}
