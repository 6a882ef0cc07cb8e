package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Resource is a kind, in one version, as the server offers it.
type Resource struct {
	APIVersion, Kind, Plural string
	Namespaced               bool
	// HasStatus says that the kind has a status subresource, so an apply cannot set the status.
	HasStatus bool
}

// ResourceOf returns a row's resource without asking the server, which is right for kinds that every cluster has.
func ResourceOf(row registry.Row) Resource {
	isNamespaced := !row.ClusterScoped
	return Resource{APIVersion: row.APIVersion(), Kind: row.Kind, Plural: row.Resource(), Namespaced: isNamespaced}
}

// ResourcesOf returns the resources that a CRD adds to the server.
func ResourcesOf(crd object.Object) (resources []Resource) {
	for _, version := range registry.VersionsOf(crd) {
		resources = append(resources, Resource(version))
	}
	return resources
}

// ResourceFor is ResourceOf for any row: it asks whether a custom kind is served.
func (c *Client) ResourceFor(ctx context.Context, row registry.Row) (Resource, error) {
	if row.IsOptional() {
		return c.Resource(ctx, row.APIVersion(), row.Kind)
	}
	return ResourceOf(row), nil
}

// The resources that operations work on.
var (
	Namespaces = ResourceOf(registry.For(registry.Namespace))
	Nodes      = ResourceOf(registry.For(registry.Node))
	Pods       = ResourceOf(registry.For(registry.Pod))
	Secrets    = ResourceOf(registry.For(registry.Secret))
)

// GroupKind is the resource's kind, in any version.
func (r Resource) GroupKind() schema.GroupKind { return r.Ref("", "").GroupKind() }

// Group returns the resource's API group, which is empty for the core one.
func (r Resource) Group() string { return r.GroupKind().Group }

// IsCustom reports whether the kind is not built into Kubernetes.
func (r Resource) IsCustom() bool { return registry.IsCustom(r.GroupKind()) }

// Ref addresses one of the resource's objects.
func (r Resource) Ref(namespace, name string) object.Ref {
	if !r.Namespaced {
		namespace = ""
	}
	return object.Ref{APIVersion: r.APIVersion, Kind: r.Kind, Namespace: namespace, Name: name}
}

// A NotServedError says that the server has no such kind in that version.
type NotServedError struct {
	APIVersion, Kind string
	// Other is the kind in a version that is served, if there is one.
	Other *Resource
	// Suggestion is the kind that this one is probably a typo for, as in "apps/v1 Deployment".
	Suggestion string
}

func (e *NotServedError) Error() string {
	remedy := "if it is a custom kind, install its CRD first"
	if e.Other != nil {
		remedy = "the cluster serves it as " + e.Other.APIVersion
	} else if e.Suggestion != "" {
		remedy = "did you mean " + e.Suggestion + "?"
	}
	return fmt.Sprintf("Kubernetes API has no resource for apiVersion='%s', kind='%s'; %s",
		e.APIVersion, e.Kind, remedy)
}

// AsNotServed returns the NotServedError in err, or nil.
func AsNotServed(err error) *NotServedError {
	notServed, _ := errors.AsType[*NotServedError](err)
	return notServed
}

var wellFormed = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]*/)?[a-z0-9][a-z0-9-]*$`)

// Resource looks a kind up. It discovers only that apiVersion, so a broken API fails only the calls that need it. A
// kind that is not in the cache is asked for each time, since its CRD may have been installed.
func (c *Client) Resource(ctx context.Context, apiVersion, kind string) (Resource, error) {
	if !wellFormed.MatchString(apiVersion) {
		return Resource{}, fmt.Errorf("apiVersion %q is malformed; it looks like v1 or apps/v1", apiVersion)
	}
	if known, ok := c.discoveryCache.Load(apiVersion); ok {
		if r := find(known.([]Resource), kind); r != nil {
			return *r, nil
		}
	}
	resources, err := c.discover(ctx, apiVersion)
	if r := find(resources, kind); r != nil {
		return *r, nil
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return Resource{}, err
	}
	// While a CRD comes or goes, the server lists its group for a moment without serving it.
	for backoff := NewBackoff(50 * time.Millisecond); ; {
		r, err := c.searchGroup(ctx, apiVersion, kind)
		if !apierrors.IsNotFound(err) || !backoff.Retry(ctx, min(2*time.Second, c.RetryTimeout())) {
			return r, err
		}
	}
}

// InvalidateDiscovery empties the cache of the server's kinds, after a change to them.
func (c *Client) InvalidateDiscovery() { c.discoveryCache.Clear() }

// searchGroup checks the server's list of groups, so that a proxy's 404 never means that a kind does not exist.
func (c *Client) searchGroup(ctx context.Context, apiVersion, kind string) (Resource, error) {
	group := schema.FromAPIVersionAndKind(apiVersion, kind).Group
	versions, err := c.versionsOf(ctx, group)
	if err != nil {
		return Resource{}, err
	}
	notServed := &NotServedError{APIVersion: apiVersion, Kind: kind}
	// A custom kind's group has a dot. In a group without one, a built-in kind's name has the wrong apiVersion.
	if row := registry.ForKind(kind); row.Kind != "" && row.Group != group && !strings.Contains(group, ".") {
		notServed.Suggestion = row.APIVersion() + " " + row.Kind
	}
	for _, version := range versions {
		resources, err := c.discover(ctx, version)
		for _, r := range resources {
			if r.Kind != kind && (strings.EqualFold(r.Kind, kind) || strings.EqualFold(r.Plural, kind)) {
				notServed.Suggestion = r.APIVersion + " " + r.Kind
			}
		}
		switch r := find(resources, kind); {
		case err != nil:
			return Resource{}, err
		case r != nil && version == apiVersion:
			return *r, nil
		case notServed.Other == nil:
			notServed.Other = r
		}
	}
	return Resource{}, notServed
}

// versionsOf returns a group's apiVersions, the preferred one first.
func (c *Client) versionsOf(ctx context.Context, group string) (versions []string, err error) {
	groups, err := c.Groups(ctx)
	if group == "" {
		return []string{"v1"}, err
	}
	if i := slices.IndexFunc(groups, func(g metav1.APIGroup) bool { return g.Name == group }); i >= 0 {
		for _, version := range groups[i].Versions {
			versions = append(versions, version.GroupVersion)
		}
	}
	return versions, err
}

// Groups returns the server's API groups, except the core one.
func (c *Client) Groups(ctx context.Context) ([]metav1.APIGroup, error) {
	var list metav1.APIGroupList
	if err := fetch(ctx, c.request(http.MethodGet).AbsPath("/apis"), &list); err != nil {
		return nil, fmt.Errorf("discover the API groups: %w", err)
	}
	if len(list.Groups) == 0 {
		return nil, fmt.Errorf("%s is not a Kubernetes API server", c.Server())
	}
	return list.Groups, nil
}

func (c *Client) discover(ctx context.Context, apiVersion string) ([]Resource, error) {
	var list metav1.APIResourceList
	if err := fetch(ctx, c.request(http.MethodGet).AbsPath(apiPath(apiVersion)), &list); err != nil {
		return nil, fmt.Errorf("discover the kinds of %s: %w", apiVersion, err)
	}
	var resources []Resource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			isStatus := func(sub metav1.APIResource) bool { return sub.Name == r.Name+"/status" }
			hasStatus := slices.ContainsFunc(list.APIResources, isStatus)
			resources = append(resources, Resource{apiVersion, r.Kind, r.Name, r.Namespaced, hasStatus})
		}
	}
	c.discoveryCache.Store(apiVersion, resources)
	return resources, nil
}

func find(resources []Resource, kind string) *Resource {
	if i := slices.IndexFunc(resources, func(r Resource) bool { return r.Kind == kind }); i >= 0 {
		return &resources[i]
	}
	return nil
}

func apiPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}
