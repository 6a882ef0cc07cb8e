package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

const establishTimeout = time.Minute

// definitionsIn returns the CRDs among items, by the kind that each defines. The last one counts.
func definitionsIn(items []*item) map[schema.GroupKind]*item {
	crds := map[schema.GroupKind]*item{}
	for _, it := range items {
		if it.row.GroupKind() == registry.CRD {
			crds[registry.DefinedBy(it.Desired)] = it
		}
	}
	return crds
}

// definedResource returns the zero Resource if crd does not serve apiVersion.
func definedResource(crd object.Object, apiVersion string) kube.Resource {
	for _, resource := range kube.ResourcesOf(crd) {
		if resource.APIVersion == apiVersion {
			return resource
		}
	}
	return kube.Resource{}
}

// awaitEstablished waits until a CRD that was just written is served, so that its objects can
// follow, in this set or in the next state. It passes any other object.
func (s *set) awaitEstablished(ctx context.Context, it *item) error {
	if it.row.GroupKind() != registry.CRD {
		return nil
	}
	s.Client.InvalidateDiscovery()
	for backoff, crd := newBackoff(), it.Result; ; {
		missing, err := ready.CRD(crd)
		switch {
		case err != nil:
			return err
		case missing == "" && (s.isDiscovered(ctx, crd) || backoff.Elapsed() > cacheTimeout):
			it.Result = crd
			return nil
		case backoff.Elapsed() > establishTimeout:
			return fmt.Errorf("it was written, but is not established after %s", establishTimeout)
		}
		if err := backoff.Wait(ctx); err != nil {
			return err
		}
		if crd, err = s.Client.Get(ctx, it.Resource, it.Ref); err != nil {
			return err
		}
	}
}

func (s *set) isDiscovered(ctx context.Context, crd object.Object) bool {
	return !slices.ContainsFunc(kube.ResourcesOf(crd), func(r kube.Resource) bool {
		_, err := s.Client.Resource(ctx, r.APIVersion, r.Kind)
		return err != nil
	})
}
