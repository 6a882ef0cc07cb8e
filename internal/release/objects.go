package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

const (
	releaseNamespace = "meta.helm.sh/release-namespace"
	resourcePolicy   = "helm.sh/resource-policy"
)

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
			o.Set("Helm", "metadata", "labels", "app.kubernetes.io/managed-by")
			o.Set(r.Name, "metadata", "annotations", owner.ReleaseName)
			o.Set(r.Namespace, "metadata", "annotations", releaseNamespace)
			if r.Engine.Secrets.Learn(o); o.Ref().GroupKind() == registry.Secret {
				o.FoldStringData()
			}
			all = append(all, manifest.FromObject(o).From(document.Origin))
		}
	}
	return all, nil
}

// releaseOf returns "namespace/name", or "" for an object of no release.
func releaseOf(o object.Object) string {
	if name := o.Text("metadata", "annotations", owner.ReleaseName); name != "" {
		return o.Text("metadata", "annotations", releaseNamespace) + "/" + name
	}
	return ""
}

func (r Release) owns(o object.Object) bool { return releaseOf(o) == r.String() }

func (r Release) home() object.Ref { return cluster.Namespaces.Ref("", r.Namespace) }

// Objects returns the objects of revisions, each as its Live and Result, or with neither if it is missing.
func (r Release) Objects(ctx context.Context, revisions ...*Revision) (apply.Report, error) {
	documents, err := r.documents(revisions...)
	if err != nil {
		return nil, err
	}
	found, err := apply.Find(ctx, r.Client, documents, r.engine())
	for i, change := range found {
		found[i].Result = change.Live
	}
	return found, err
}

// admission refuses an object that is another's, or that the release would adopt and later delete. isListed
// reports one that an earlier revision has, and that is the release's although an edit may have removed its marks.
func (r Release) admission(isListed func(object.Ref) bool) func(object.Object, *apply.Handling) error {
	return func(live object.Object, h *apply.Handling) error {
		switch other := releaseOf(live); {
		case r.TakeOver || other == r.String() || owner.AppOf(live) != "":
			return app.Guard(r.TakeOver)(live, h)
		case other != "":
			return fmt.Errorf("it belongs to the release %s; set take_over: true to take it", other)
		case !isListed(live.Ref()):
			return errors.New("it exists, and is not the release's; set take_over: true to take it")
		}
		return nil
	}
}

// judge returns those of the found objects that are the release's to delete, and remarks on the others.
func (r Release) judge(found apply.Report) (doomed []manifest.Document, remarks []string) {
	for _, change := range found {
		switch live := change.Live; {
		case live == nil:
		case live.IsAnnotated(resourcePolicy, "keep") || change.Desired.IsAnnotated(resourcePolicy, "keep"):
			remarks = append(remarks, fmt.Sprintf("%s stays: it has the annotation %s", change.Ref, resourcePolicy))
		case change.Ref == r.home():
			remarks = append(remarks, fmt.Sprintf("%s stays: the release itself is in it", change.Ref))
		case !r.owns(live) || owner.AppOf(live) != "":
			remarks = append(remarks, fmt.Sprintf("%s stays: it is not this release's", change.Ref))
		default:
			doomed = append(doomed, manifest.FromObject(live).From(change.Origin))
		}
	}
	return doomed, remarks
}

// delete does not wait.
func (r Release) delete(ctx context.Context, doomed []manifest.Document) (apply.Report, error) {
	opts := r.engine()
	opts.Admit = func(live object.Object, _ *apply.Handling) error {
		if !r.owns(live) {
			return errors.New("it has just been replaced or taken over")
		}
		return nil
	}
	return r.Waiter.Bounded(ctx, func(ctx context.Context) (apply.Report, error) { return apply.Absent(ctx, r.Client, doomed, opts) })
}
