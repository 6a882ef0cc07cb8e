// Package resource makes Kubernetes objects into Salt resources, which a job
// can target like minions: their IDs, their discovery, their grains and the
// functions that act on them. It knows nothing of the wire.
package resource

import "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"

// Functions returns the discovery hook and the functions of resources.
func Functions() []salt.Function {
	return []salt.Function{discoverHook, run, withoutTarget(run)}
}
