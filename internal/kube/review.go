package kube

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// ServiceAccountPrefix comes before NAMESPACE:NAME in the user name of a ServiceAccount.
const ServiceAccountPrefix = "system:serviceaccount:"

// Subject returns the spec of a Review about a user, with the groups that the server would add. Without either it is
// about the caller.
func Subject(user string, groups ...string) map[string]any {
	if account, isAccount := strings.CutPrefix(user, ServiceAccountPrefix); isAccount {
		namespace, _, _ := strings.Cut(account, ":")
		groups = append(groups, "system:serviceaccounts", "system:serviceaccounts:"+namespace)
	}
	switch {
	case user == "" && groups == nil:
		return map[string]any{}
	case user == "system:anonymous":
		return map[string]any{"user": user, "groups": append(groups, "system:unauthenticated")}
	default:
		return map[string]any{"user": user, "groups": append(groups, "system:authenticated")}
	}
}

// Review asks whether a request would be allowed, and returns the status of the answer.
// spec is that of a SubjectAccessReview; with no user and no groups it is about the caller.
func (c *Client) Review(ctx context.Context, spec map[string]any) (object.Object, error) {
	kind := "SubjectAccessReview"
	if spec["user"] == nil && spec["groups"] == nil {
		kind = "Self" + kind
	}
	reply, err := c.postReview(ctx, object.Object{"apiVersion": "authorization.k8s.io/v1", "kind": kind, "spec": spec})
	return reply.Map("status"), err
}

func (c *Client) postReview(ctx context.Context, review object.Object) (object.Object, error) {
	r := Resource{APIVersion: review.Text("apiVersion"), Plural: strings.ToLower(review.Text("kind")) + "s"}
	reply, err := send(ctx, c.collection(http.MethodPost, r, ""), plainJSON, review)
	return reply, WithStatus(err)
}

// Identity returns the user and the groups that the server authenticates the caller as.
func (c *Client) Identity(ctx context.Context) (user string, groups []string, err error) {
	review := object.Object{"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
	reply, err := c.postReview(ctx, review)
	listed, _ := reply.Get("status", "userInfo", "groups").([]any)
	for _, group := range listed {
		groups = append(groups, fmt.Sprint(group))
	}
	return reply.Text("status", "userInfo", "username"), groups, err
}

// RequestToken returns the TokenRequest of a ServiceAccount, as the server has answered it.
func (c *Client) RequestToken(ctx context.Context, namespace, name string, spec map[string]any) (object.Object, error) {
	accounts := ResourceOf(registry.For(registry.ServiceAccount))
	ref := accounts.Ref(namespace, name)
	body := object.Object{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": spec}
	reply, err := send(ctx, c.member(http.MethodPost, accounts, ref).SubResource("token"), plainJSON, body)
	return reply, Explain(ref, "request a token", err)
}
