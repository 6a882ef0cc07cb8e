package kube

import (
	"maps"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// Secrets returns the values to hide from people. The client adds its own credentials, and the secret
// fields of every object that it reads by name or writes. It does not add those of a list, which may
// hold a whole cluster's Secrets: a caller that uses one of them passes it to Learn.
func (c *Client) Secrets() *redact.Secrets { return c.secrets }

// learn skips the records of apps and releases, whose large encoded data no message can quote.
func (c *Client) learn(o object.Object) {
	secretType := o.Text("type")
	if !strings.HasPrefix(secretType, "salt-k8s-bridge/") && secretType != "helm.sh/release.v1" {
		c.secrets.Learn(o)
	}
}

// learnPatch is learn for a merge patch, which does not say what it is a patch of.
func (c *Client) learnPatch(ref object.Ref, patch object.Object) {
	o := ref.Object()
	address := o.Map("metadata")
	maps.Copy(o, patch)
	maps.Copy(address, patch.Map("metadata"))
	o["metadata"] = address
	c.learn(o)
}
