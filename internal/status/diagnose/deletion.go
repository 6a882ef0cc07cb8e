package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

const maxHolders = 8

// Finalizers says why a deleted object is still there, as far as the object itself shows.
func Finalizers(o object.Object) string {
	var names []string
	for _, section := range []string{"metadata", "spec"} { // a Namespace has both
		list, _ := o.Get(section, "finalizers").([]any)
		for _, name := range list {
			names = append(names, fmt.Sprint(name))
		}
	}
	if names == nil {
		return "it is still terminating"
	}
	return "it has the finalizers " + strings.Join(names, ", ")
}

// NotGone names the other objects that block a deletion.
func NotGone(ctx context.Context, c *kube.Client, o object.Object) (lines []string) {
	for _, condition := range o.Items("status", "conditions") {
		if o.Ref().GroupKind() == registry.Namespace && condition.Text("status") == "True" {
			lines = append(lines, shorten(oneLine(condition.Text("message"))))
		}
	}
	holders := holdersOf(ctx, c, o)
	// One with a finalizer of its own is the likelier cause.
	slices.SortStableFunc(holders, func(a, b object.Object) int { return cmp.Compare(Finalizers(a), Finalizers(b)) })
	for _, holder := range holders[:min(len(holders), maxHolders)] {
		line := "Held by " + holder.Ref().String()
		if holder.Terminating() {
			line += ": " + Finalizers(holder)
		}
		lines = append(lines, line)
	}
	if len(holders) > maxHolders {
		lines = append(lines, fmt.Sprintf("Held by %d more", len(holders)-maxHolders))
	}
	return lines
}

func holdersOf(ctx context.Context, c *kube.Client, o object.Object) []object.Object {
	switch ref := o.Ref(); {
	case ref.GroupKind() == registry.Namespace:
		return contents(ctx, c, ref.Name)
	case ref.GroupKind() == registry.CRD:
		return instances(ctx, c, o)
	case ref.GroupKind() == registry.Claim:
		return users(ctx, c, ref)
	case strings.Contains(Finalizers(o), "foregroundDeletion"):
		return dependents(contents(ctx, c, ref.Namespace), o)
	default:
		return nil
	}
}

// contents returns the metadata of a namespace's objects, of the kinds that have a row.
func contents(ctx context.Context, c *kube.Client, namespace string) []object.Object {
	var kinds []kube.Resource
	for _, row := range registry.Named() {
		if !row.ClusterScoped && !row.IsOptional() {
			kinds = append(kinds, kube.ResourceOf(row))
		}
	}
	all, _ := c.ListKinds(ctx, kinds, kube.ListOptions{Namespace: namespace}) // what cannot be read is left out
	return all
}

func dependents(all []object.Object, of object.Object) []object.Object {
	family := []object.Object{of}
	for i := 0; i < len(family); i++ {
		isOwner := func(reference object.Object) bool { return reference.Text("uid") == family[i].UID() }
		all = slices.DeleteFunc(all, func(o object.Object) bool {
			isChild := slices.ContainsFunc(o.Items("metadata", "ownerReferences"), isOwner)
			if isChild {
				family = append(family, o)
			}
			return isChild
		})
	}
	return family[1:]
}

func instances(ctx context.Context, c *kube.Client, crd object.Object) []object.Object {
	for _, r := range kube.ResourcesOf(crd) {
		if all, err := c.List(ctx, r, kube.ListOptions{MetadataOnly: true}); err == nil {
			return all
		}
	}
	return nil
}

func users(ctx context.Context, c *kube.Client, claim object.Ref) []object.Object {
	pods, _ := c.List(ctx, kube.Pods, kube.ListOptions{Namespace: claim.Namespace})
	return slices.DeleteFunc(pods, func(pod object.Object) bool {
		return !slices.ContainsFunc(pod.Items("spec", "volumes"), func(volume object.Object) bool {
			return volume.Text("persistentVolumeClaim", "claimName") == claim.Name
		})
	})
}
