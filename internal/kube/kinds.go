package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/spelling"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Kind is a Resource in its preferred version, with the rest of what discovery says.
type Kind struct {
	Resource
	Singular          string
	ShortNames, Verbs []string
}

// IsDeletable reports a kind whose objects can be listed and deleted.
func (k Kind) IsDeletable() bool {
	return slices.Contains(k.Verbs, "list") && slices.Contains(k.Verbs, "delete")
}

// Kinds returns all kinds that the server offers, sorted, and the error of each group whose discovery failed.
func (c *Client) Kinds(ctx context.Context) (kinds []Kind, broken map[schema.GroupVersion]error, err error) {
	lists, broken, err := c.discoverAll(ctx, true)
	for _, list := range lists {
		for _, r := range list.APIResources {
			resource := Resource{APIVersion: list.GroupVersion, Kind: r.Kind, Plural: r.Name, Namespaced: r.Namespaced}
			kinds = append(kinds, Kind{resource, r.SingularName, r.ShortNames, r.Verbs})
		}
	}
	slices.SortFunc(kinds, func(a, b Kind) int {
		return cmp.Or(cmp.Compare(a.Group(), b.Group()), cmp.Compare(a.Plural, b.Plural))
	})
	return kinds, broken, err
}

// discoverAll returns the resources of every group, in all versions or only in the preferred one.
func (c *Client) discoverAll(
	ctx context.Context, onlyPreferred bool,
) (lists []*metav1.APIResourceList, broken map[schema.GroupVersion]error, err error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(c.config, c.api.Client)
	if err != nil {
		return nil, nil, err
	}
	if onlyPreferred {
		lists, err = discovery.ServerPreferredResourcesWithContext(ctx, client)
	} else {
		_, lists, err = discovery.ServerGroupsAndResourcesWithContext(ctx, client)
	}
	broken, isPartial := discovery.GroupDiscoveryFailedErrorGroups(err)
	// Every API server has the core group. client-go would take a 404 to mean that there are no kinds.
	hasCore := slices.ContainsFunc(lists, func(list *metav1.APIResourceList) bool { return list.GroupVersion == "v1" })
	switch {
	case hasCore && (err == nil || isPartial):
		return lists, broken, nil
	case err == nil || apierrors.IsNotFound(err):
		return nil, nil, fmt.Errorf("%s does not list its kinds as a Kubernetes API server does; %s",
			c.Server(), checkAddress)
	default:
		return nil, nil, fmt.Errorf("discover the kinds: %w", WithoutURL(err))
	}
}

// isOneOf reports whether word is one of the names, however either is spelt.
func isOneOf(word string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return spelling.Fold(name) == spelling.Fold(word) })
}

// Lookup returns the kinds that a word such as "FooBar", "foo_bar" or "foobars"
// stands for, each in its preferred version. An empty group means any.
func (c *Client) Lookup(ctx context.Context, word, group string) (found []Resource, err error) {
	kinds, broken, err := c.Kinds(ctx)
	for version, cause := range broken {
		if version.Group == group {
			return nil, fmt.Errorf("discover the kinds of %s: %w", version, cause)
		}
	}
	for _, k := range kinds {
		if (group == "" || group == k.Group()) && isOneOf(word, k.Kind, k.Plural) {
			found = append(found, k.Resource)
		}
	}
	return found, err
}

// Deletable returns the namespaced kinds that can be listed and deleted, except those of a broken APIService.
func (c *Client) Deletable(ctx context.Context) (found []Resource, err error) {
	kinds, _, err := c.Kinds(ctx)
	for _, k := range kinds {
		if k.Namespaced && k.IsDeletable() {
			found = append(found, k.Resource)
		}
	}
	return found, err
}

// An UnknownKindError is about a word that is no kind's name.
type UnknownKindError struct {
	Word string
	// Suggestion is a kind that is spelt much like it, if there is one.
	Suggestion string
}

func (e *UnknownKindError) Error() string {
	// Callers of saltext-kubernetes match the first words.
	text := fmt.Sprintf("Unsupported resource type '%s': the cluster has no such kind", e.Word)
	if e.Suggestion != "" {
		text += fmt.Sprintf("; did you mean %s?", e.Suggestion)
	}
	return text
}

// MayYetBeServed reports the error of a kind that a CRD may still add, and that does not look like a typo.
func MayYetBeServed(err error) bool {
	unknown, isUnknown := errors.AsType[*UnknownKindError](err)
	missing := AsNotServed(err)
	return isUnknown && unknown.Suggestion == "" || missing != nil && missing.Other == nil && missing.Suggestion == ""
}

// FindKind takes a kind as kubectl does: deploy, Deployment, deployments.apps or deployments.v1.apps. apiVersion may be
// empty. A kind that has a row needs no search, and so wins over a custom one of the same name.
func (c *Client) FindKind(ctx context.Context, word, apiVersion string) (Resource, error) {
	if row := registry.Find(word); row.Kind != "" && (apiVersion == "" || apiVersion == row.APIVersion()) {
		return c.Resource(ctx, row.APIVersion(), row.Kind)
	}
	var notServed error
	if apiVersion != "" {
		r, err := c.Resource(ctx, apiVersion, word)
		if AsNotServed(err) == nil {
			return r, err
		}
		notServed = err
	}
	found, err := c.searchKinds(ctx, word, apiVersion)
	if _, isUnknown := errors.AsType[*UnknownKindError](err); isUnknown && notServed != nil {
		return Resource{}, notServed
	}
	if err != nil {
		return Resource{}, err
	}
	return c.Resource(ctx, cmp.Or(apiVersion, found.APIVersion), found.Kind)
}

func (c *Client) searchKinds(ctx context.Context, word, apiVersion string) (Resource, error) {
	kinds, broken, err := c.Kinds(ctx)
	if err != nil {
		return Resource{}, err
	}
	name, suffix, _ := strings.Cut(word, ".")
	version, afterVersion, _ := strings.Cut(suffix, ".")
	isVersioned := versionName.MatchString(version)
	isIn := func(group string) bool {
		if apiVersion != "" {
			return group == schema.FromAPIVersionAndKind(apiVersion, "").Group
		}
		return suffix == "" || group == suffix || isVersioned && group == afterVersion
	}
	var found []Resource
	unknown := &UnknownKindError{Word: word}
	for _, k := range kinds {
		names := append([]string{k.Kind, k.Plural}, k.ShortNames...)
		switch {
		case isIn(k.Group()) && name != "" && (isOneOf(name, names...) || isOneOf(name, k.Singular)):
			if isVersioned && k.Group() == afterVersion {
				k.APIVersion = schema.GroupVersion{Group: afterVersion, Version: version}.String()
			}
			found = append(found, k.Resource)
		case !k.IsCustom() && !strings.Contains(suffix, ".") && spelling.Suggest(name, names) != "":
			unknown.Suggestion = k.Kind
		}
	}
	for group, cause := range broken {
		if found == nil && isIn(group.Group) {
			return Resource{}, fmt.Errorf(
				"the kind '%s' may be of %s, which does not answer; name its group or its api_version: %w",
				word, group, cause)
		}
	}
	return choose(found, unknown)
}

var versionName = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// choose returns the only kind that was found. Of several it prefers the core group's, as Events are in two groups.
func choose(found []Resource, unknown *UnknownKindError) (Resource, error) {
	if len(found) == 0 {
		return Resource{}, unknown
	}
	if len(found) == 1 || found[0].Group() == "" {
		return found[0], nil
	}
	versions := make([]string, len(found))
	for i, r := range found {
		versions[i] = r.APIVersion
	}
	return Resource{}, fmt.Errorf("the kind '%s' is ambiguous; set api_version to %s",
		unknown.Word, strings.Join(versions, " or "))
}

// Served returns the server's version, and all that it serves, both as "apps/v1" and as "apps/v1/Deployment".
func (c *Client) Served(ctx context.Context) (version string, apiVersions []string, err error) {
	reply := c.sharedServed.Load()
	if by := c.shared.reader.Load(); by == nil || reply == nil || !c.shared.isCurrent(reply.moment) || !reply.use(ctx, by) {
		if reply, err = fetchShared(ctx, c.shared, c.fetchServed); err != nil {
			return "", nil, err
		}
		if by != nil {
			c.sharedServed.Store(reply)
		}
	}
	return reply.value.version, slices.Clone(reply.value.apiVersions), nil
}

type served struct {
	version     string
	apiVersions []string
}

func (c *Client) fetchServed(ctx context.Context) (served, error) {
	build, err := c.Version(ctx)
	if err != nil {
		return served{}, fmt.Errorf("ask for the server's version: %w", err)
	}
	lists, broken, err := c.discoverAll(ctx, false)
	if err != nil {
		return served{}, err
	}
	var apiVersions []string
	for groupVersion := range broken { // it is only down, not gone
		apiVersions = append(apiVersions, groupVersion.String())
	}
	for _, list := range lists {
		apiVersions = append(apiVersions, list.GroupVersion)
		for _, r := range list.APIResources {
			apiVersions = append(apiVersions, list.GroupVersion+"/"+r.Kind)
		}
	}
	slices.Sort(apiVersions)
	return served{build.Text("gitVersion"), slices.Compact(apiVersions)}, nil
}
