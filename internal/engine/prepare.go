package engine

import (
	"crypto/x509"
	"encoding/base64"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// prepare removes from the objects what a server-side apply must not claim.
func (s *set) prepare() {
	for _, it := range s.filter((*item).isAddressed) {
		o := it.Desired
		o.DropServerFields()
		if it.resource.HasStatus {
			delete(o, "status")
		}
		delete(o.Map("metadata", "annotations"), object.LastApplied)
		dropEmptyMetadata(o)
		switch it.Ref.GroupKind() {
		case registry.Secret:
			o.FoldStringData()
		case registry.ClusterRole:
			// A controller writes the rules of an aggregated role.
			if o.Get("aggregationRule") != nil {
				delete(o, "rules")
			}
		}
		s.dropPlaceholderBundles(it)
	}
}

func dropEmptyMetadata(o object.Object) {
	for _, key := range []string{"annotations", "labels"} {
		if len(o.Map("metadata", key)) == 0 {
			delete(o.Map("metadata"), key)
		}
	}
}

// dropPlaceholderBundles leaves a caBundle that holds no certificate to whoever
// injects the real one.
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
