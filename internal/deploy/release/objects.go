package release

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

const managedBy = "app.kubernetes.io/managed-by"

func documentsOf(objects []plugin.Object, err error) (documents []manifest.Document, _ error) {
	for _, o := range objects {
		found, err := manifest.FromMap(o.Origin, o.Fields)
		if err != nil {
			return nil, err
		}
		documents = append(documents, found...)
	}
	return documents, cmp.Or(err, manifest.CheckCount("the chart", len(documents)))
}

// documents returns the objects of revisions, marked as Helm marks them.
func (r Release) documents(revisions ...*Revision) (all []manifest.Document, err error) {
	for _, revision := range revisions {
		documents, err := documentsOf(chart.Objects(revision.Manifest))
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			o := document.Object()
			// Flux stores its own marks in the manifest, and they would come back with each repair.
			maps.DeleteFunc(o.Map("metadata", "labels"), func(key string, _ any) bool { return strings.HasPrefix(key, "helm.toolkit.fluxcd.io/") })
			o.Set("Helm", "metadata", "labels", managedBy)
			o.Set(r.Name, "metadata", "annotations", owner.ReleaseName)
			o.Set(r.Namespace, "metadata", "annotations", owner.ReleaseNamespace)
			if r.Client.Secrets().Learn(o); o.Ref().GroupKind() == registry.Secret {
				o.FoldStringData()
			}
			all = append(all, manifest.FromObject(o).From(document.Origin))
		}
	}
	return all, nil
}

func (r Release) owns(o object.Object) bool { return owner.ReleaseOf(o) == r.String() }

func (r Release) home() object.Ref { return kube.Namespaces.Ref("", r.Namespace) }

// Objects returns the objects of revisions, each as its Live and Result, or with neither if it is missing.
func (r Release) Objects(ctx context.Context, revisions ...*Revision) (engine.Report, error) {
	documents, err := r.documents(revisions...)
	if err != nil {
		return nil, err
	}
	found, err := engine.Find(ctx, r.Client, documents, r.engine())
	for i, change := range found {
		found[i].Result = change.Live
	}
	return found, err
}

// admission refuses an object that is another's, or that the release would adopt and later delete. isListed
// reports one that an earlier revision has, and that is the release's although an edit may have removed its marks.
func (r Release) admission(isListed func(object.Ref) bool) func(object.Object, *engine.Handling) error {
	return func(live object.Object, h *engine.Handling) error {
		if err := engine.Guard(r.String(), r.TakeOver)(live, h); err != nil || r.TakeOver || r.owns(live) || isListed(live.Ref()) {
			return err
		}
		return errors.New("it exists, and is not the release's; set take_over: true to take it")
	}
}
