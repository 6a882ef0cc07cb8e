package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// Group returns the resource's API group, which is empty for the core one.
func (r Resource) Group() string { return r.Ref("", "").GroupKind().Group }

// IsCustom reports whether the kind is none of Kubernetes's own.
func (r Resource) IsCustom() bool {
	return strings.Contains(r.Group(), ".") && !strings.HasSuffix(r.Group(), ".k8s.io")
}

// Lookup returns the kinds that a word such as "FooBar", "foo_bar" or "foobars"
// stands for, each in its preferred version. An empty group means any.
func (c *Client) Lookup(ctx context.Context, word, group string) ([]Resource, error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(c.config, c.api.Client)
	if err != nil {
		return nil, err
	}
	lists, err := discovery.ServerPreferredResourcesWithContext(ctx, client)
	broken, isPartial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !isPartial {
		return nil, fmt.Errorf("discover the kinds of %s: %w", c.Server(), err)
	}
	for version, cause := range broken {
		if version.Group == group {
			return nil, fmt.Errorf("discover the kinds of %s: %w", version, cause)
		}
	}
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	var found []Resource
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, r := range list.APIResources {
			if (group == "" || group == version.Group) && slices.Contains([]string{strings.ToLower(r.Kind), r.Name}, word) {
				found = append(found, Resource{APIVersion: list.GroupVersion, Kind: r.Kind, Plural: r.Name, Namespaced: r.Namespaced})
			}
		}
	}
	return found, nil
}
