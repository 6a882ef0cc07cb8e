package kube

import (
	"context"
	"fmt"
	"net/http"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Review asks whether a request would be allowed, and returns the status of the answer.
// spec is that of a SubjectAccessReview; with no user and no groups it is about the caller.
func (c *Client) Review(ctx context.Context, spec map[string]any) (object.Object, error) {
	r := Resource{APIVersion: "authorization.k8s.io/v1", Kind: "SubjectAccessReview", Plural: "subjectaccessreviews"}
	if spec["user"] == nil && spec["groups"] == nil {
		r.Kind, r.Plural = "Self"+r.Kind, "self"+r.Plural
	}
	reply, err := send(ctx, c.collection(http.MethodPost, r, ""), plainJSON, object.Object{"apiVersion": r.APIVersion, "kind": r.Kind, "spec": spec})
	return reply.Map("status"), WithStatus(err)
}

// Identity returns the user for whom the server takes the caller, and the groups.
func (c *Client) Identity(ctx context.Context) (user string, groups []string, err error) {
	r := Resource{APIVersion: "authentication.k8s.io/v1", Kind: "SelfSubjectReview", Plural: "selfsubjectreviews"}
	reply, err := send(ctx, c.collection(http.MethodPost, r, ""), plainJSON, object.Object{"apiVersion": r.APIVersion, "kind": r.Kind})
	listed, _ := reply.Get("status", "userInfo", "groups").([]any)
	for _, group := range listed {
		groups = append(groups, fmt.Sprint(group))
	}
	return reply.Text("status", "userInfo", "username"), groups, WithStatus(err)
}

// RequestToken returns the TokenRequest of a ServiceAccount, as the server has answered it.
func (c *Client) RequestToken(ctx context.Context, namespace, name string, spec map[string]any) (object.Object, error) {
	accounts := ResourceOf(registry.For(registry.ServiceAccount))
	ref, body := accounts.Ref(namespace, name), object.Object{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": spec}
	reply, err := send(ctx, c.member(http.MethodPost, accounts, ref).SubResource("token"), plainJSON, body)
	return reply, Explain(ref, "request a token", err)
}
