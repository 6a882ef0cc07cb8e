package resource

import (
	"encoding/json"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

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
