package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// Group returns the resource's API group, which is empty for the core one.
func (r Resource) Group() string { return r.Ref("", "").GroupKind().Group }

// IsCustom reports whether the kind is none of Kubernetes's own.
func (r Resource) IsCustom() bool { return r.Ref("", "").IsCustom() }

// Lookup returns the kinds that a word such as "FooBar", "foo_bar" or "foobars"
// stands for, each in its preferred version. An empty group means any.
func (c *Client) Lookup(ctx context.Context, word, group string) ([]Resource, error) {
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	found, broken, err := c.preferred(ctx, func(r metav1.APIResource) bool {
		return (group == "" || group == r.Group) && slices.Contains([]string{strings.ToLower(r.Kind), r.Name}, word)
	})
	for version, cause := range broken {
		if version.Group == group {
			return nil, fmt.Errorf("discover the kinds of %s: %w", version, cause)
		}
	}
	return found, err
}

// Deletable returns the namespaced kinds that can be listed and deleted, but for those of a broken APIService.
func (c *Client) Deletable(ctx context.Context) ([]Resource, error) {
	found, _, err := c.preferred(ctx, func(r metav1.APIResource) bool {
		return r.Namespaced && slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "delete")
	})
	return found, err
}

func (c *Client) preferred(ctx context.Context, isWanted func(metav1.APIResource) bool) (found []Resource, broken map[schema.GroupVersion]error, err error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(c.config, c.api.Client)
	if err != nil {
		return nil, nil, err
	}
	lists, err := discovery.ServerPreferredResourcesWithContext(ctx, client)
	broken, isPartial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !isPartial {
		return nil, nil, fmt.Errorf("discover the kinds of %s: %w", c.Server(), err)
	}
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, r := range list.APIResources {
			if r.Group = version.Group; isWanted(r) {
				found = append(found, Resource{APIVersion: list.GroupVersion, Kind: r.Kind, Plural: r.Name, Namespaced: r.Namespaced})
			}
		}
	}
	return found, broken, nil
}
