package engine

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// normalise does all that needs no live object: it gives each object its resource and its namespace, and
// removes what a server-side apply must not claim.
func (s *set) normalise(ctx context.Context) error {
	for _, it := range s.items {
		it.refuse(manifest.CheckDecrypted(it.Desired))
	}
	if err := s.resolve(ctx, s.filter((*item).hasNoError)); err != nil {
		return err
	}
	definitions := definitionsIn(slices.Concat(s.hooks(), s.predicted.writes(), s.items))
	for _, it := range s.filter((*item).isWellFormed) {
		if crd := definitions[it.Ref.GroupKind()]; crd != nil && kube.AsNotServed(it.Err) != nil {
			it.Resource = definedResource(crd.Desired, it.Ref.APIVersion)
		}
		if it.Resource.Plural != "" {
			it.refuse(it.setNamespace(s.Namespace))
		} else if s.hooksWithRightsFor(ctx, it) == nil {
			it.refuse(it.Err)
		}
		it.secrets.Learn(it.Desired)
	}
	for _, it := range s.filter((*item).isWellFormed) {
		it.dropServerFields()
		s.dropPlaceholderBundles(it)
	}
	s.dropDuplicates(true)
	return nil
}

// resolve finds the items' resources, with one lookup for each kind.
func (s *set) resolve(ctx context.Context, items []*item) error {
	byVersion := map[string]map[string][]*item{}
	for _, it := range items {
		if byVersion[it.Ref.APIVersion] == nil {
			byVersion[it.Ref.APIVersion] = map[string][]*item{}
		}
		byVersion[it.Ref.APIVersion][it.Ref.Kind] = append(byVersion[it.Ref.APIVersion][it.Ref.Kind], it)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for apiVersion, byKind := range byVersion {
		// The kinds of one version are looked up one after another, so that they share its discovery.
		group.Go(func() error {
			for kind, items := range byKind {
				resource, err := s.Client.Resource(ctx, apiVersion, kind)
				if kube.IsOutage(err) {
					return err
				}
				for _, it := range items {
					it.Resource, it.Err = resource, err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// setNamespace goes by the scope of the item's resource.
func (it *item) setNamespace(namespace string) error {
	metadata := it.Desired.Map("metadata")
	switch {
	case !it.Resource.Namespaced:
		delete(metadata, "namespace")
	case it.Ref.Namespace == "" && namespace == "":
		return fmt.Errorf("namespaced kind %s requires 'metadata.namespace', or the 'namespace' argument", it.Ref.Kind)
	case it.Ref.Namespace == "":
		metadata["namespace"] = namespace
	}
	it.Ref = it.Desired.Ref()
	return nil
}

// dropDuplicates keeps one item for each object.
func (s *set) dropDuplicates(mustAgree bool) {
	seen := map[object.Ref]*item{}
	s.items = slices.DeleteFunc(s.items, func(it *item) bool {
		switch first := seen[it.Ref.Identity()]; {
		case it.malformed:
		case first == nil:
			seen[it.Ref.Identity()] = it
		case !mustAgree || reflect.DeepEqual(first.Desired, it.Desired):
			return true
		case first.IsFromChart && it.IsFromChart:
			s.warn(it, fmt.Sprintf("both %s and %s have it, and the later wins, as with Helm 3", first.Origin, it.Origin))
			*first = *it
			return true
		default:
			it.refuse(fmt.Errorf("also defined, differently, at %s", first.Origin))
		}
		return false
	})
}

func (it *item) dropServerFields() {
	o := it.Desired
	o.DropServerFields()
	if it.Resource.HasStatus {
		delete(o, "status")
	}
	delete(o.Map("metadata", "annotations"), object.LastApplied)
	dropEmptyMetadata(o)
	switch kind := it.Ref.GroupKind(); {
	case kind == registry.Secret:
		o.FoldStringData()
	case kind == registry.ClusterRole && o.Get("aggregationRule") != nil:
		delete(o, "rules") // a controller writes those of an aggregated role
	}
}

func dropEmptyMetadata(o object.Object) {
	for _, key := range []string{"annotations", "labels"} {
		if len(o.Map("metadata", key)) == 0 {
			delete(o.Map("metadata"), key)
		}
	}
}

// dropPlaceholderBundles leaves a caBundle that holds no certificate to whoever injects the real one.
func (s *set) dropPlaceholderBundles(it *item) {
	for _, path := range it.row.CABundles {
		path.Visit(it.Desired, func(parent map[string]any, key string) {
			text, _ := parent[key].(string)
			bundle, err := base64.StdEncoding.DecodeString(text)
			if err == nil && x509.NewCertPool().AppendCertsFromPEM(bundle) {
				return
			}
			delete(parent, key)
			if err != nil || strings.TrimSpace(string(bundle)) != "" {
				s.warn(it, "caBundle is not a certificate in base64, and is left out")
			}
		})
	}
}
