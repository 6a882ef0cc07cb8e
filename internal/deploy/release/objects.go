package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	helm "helm.sh/helm/v4/pkg/release/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

func objectsOf(rendered []plugin.Object, err error) (objects []engine.Object, _ error) {
	for _, o := range rendered {
		documents, err := manifest.FromMap(o.Origin, o.Fields)
		if err != nil {
			return nil, err
		}
		objects = append(objects, engine.FromDocuments(documents)...)
	}
	return objects, cmp.Or(err, manifest.CheckCount("the chart", len(objects)))
}

// manifestsOf returns the objects of a revision, marked as Helm marks them.
func (r Release) manifestsOf(revision *Revision) ([]engine.Object, error) {
	objects, err := objectsOf(chart.Objects(revision.Manifest))
	// Flux stores its own marks in the manifest, and they would come back with each repair.
	isFluxLabel := func(key string, _ any) bool { return strings.HasPrefix(key, "helm.toolkit.fluxcd.io/") }
	for i := range objects {
		o := objects[i].Desired
		objects[i].Ambiguities = nil
		maps.DeleteFunc(o.Map("metadata", "labels"), isFluxLabel)
		o.Set("Helm", "metadata", "labels", managedBy)
		o.Set(r.Name, "metadata", "annotations", owner.ReleaseName)
		o.Set(r.Namespace, "metadata", "annotations", owner.ReleaseNamespace)
		r.Client.Secrets().Learn(o)
		if o.Ref().GroupKind() == registry.Secret {
			o.FoldStringData()
		}
	}
	return objects, err
}

// readObjects gives the desired objects: the revision's, after those that have to exist before it.
func (u *update) readObjects(ctx context.Context) error {
	objects, err := u.manifestsOf(u.revision)
	if err != nil {
		return err
	}
	jobHashes := map[object.Ref]string{}
	u.addJobHashes(jobHashes, objects)
	for i := range objects {
		u.chooseHandling(&objects[i])
	}
	prerequisites, err := u.prerequisites(ctx, objects)
	if err != nil {
		return err
	}
	d := u.desired
	// Its fields are its own, whoever has edited them.
	d.Options = engine.Options{Force: true, Replace: u.Replace, Ignore: u.Ignore, Admit: u.admit}
	opts := engine.Options{Namespace: u.Namespace, Manager: owner.Helm, Ignore: u.Ignore}
	// The plan reports any other error again, unless a hook may end it.
	if objects, err = u.Read(ctx, slices.Concat(prerequisites, objects), opts); kube.IsOutage(err) {
		return err
	}
	if u.known == nil {
		u.setInventory(objects[len(prerequisites):], jobHashes)
	}
	d.Objects = make([]*deploy.Object, len(objects))
	for i, o := range objects {
		identity := o.Ref.Identity()
		d.Objects[i] = &deploy.Object{Object: o, Member: u.known[identity], JobHash: jobHashes[identity]}
		d.Objects[i].IsPrerequisite, d.Objects[i].IsUnawaited = i < len(prerequisites), i < len(prerequisites)
		// A Job that will expire must not run again unasked, as it would if it went between the plan and a write.
		if run := u.known[identity].Run; d.IsRepair && run != nil && o.Live != nil && !o.Live.Terminating() {
			d.Objects[i].Retry = u.RetryFailed && !run.HasSucceeded()
			d.Objects[i].Leave = !d.Objects[i].Retry
		}
	}
	return nil
}

func (u *update) chooseHandling(o *engine.Object) {
	if u.desired.IsRepair { // in which a release of Helm 3 stays just as that left it
		o.OnlyOnDrift, o.AllowSchemaErrors = true, u.revision.ApplyMethod != string(helm.ApplyMethodServerSideApply)
		return
	}
	o.Ambiguities = u.gaps().In(manifest.FromObject(o.Desired)).Ambiguities
	previous := u.previousOf(o.Desired)
	if previous != nil && hashManifest(previous) != hashManifest(o.Desired) {
		o.PreviousManifest = previous
	}
	// Nobody owns the keys that the helm program has applied as stringData, so no apply would drop them.
	if previous.Ref().GroupKind() == registry.Secret {
		for key := range previous.Map("data") {
			o.Unwanted = append(o.Unwanted, []string{"data", key})
		}
	}
}

// gaps are those among the values that the revision has just been rendered from.
func (u *update) gaps() (none manifest.Gaps) {
	if u.goal != (deploy.Goal{}) {
		return none
	}
	return u.renderer.Gaps
}

// previousOf returns the manifest that the revisions in force have for an object whose scope is not known yet, or nil.
func (u *update) previousOf(o object.Object) object.Object {
	namespaced, clusterScoped := o.Ref().Identity(), o.Ref().Identity()
	namespaced.Namespace, clusterScoped.Namespace = cmp.Or(namespaced.Namespace, u.Namespace), ""
	if previous := u.previous[namespaced]; previous != nil {
		return previous
	}
	return u.previous[clusterScoped]
}

func hashManifest(o object.Object) string {
	o = o.Copy()
	delete(o.Map("metadata"), "namespace")
	return hash(o)
}

// addJobHashes notes those of the Jobs that expire, as only their outcomes are recorded.
func (u *update) addJobHashes(hashes map[object.Ref]string, objects []engine.Object) {
	for _, o := range objects {
		identity := o.Desired.Ref().Identity()
		identity.Namespace = cmp.Or(identity.Namespace, u.Namespace)
		if ready.Expires(o.Desired) {
			hashes[identity] = hashManifest(o.Desired)
		}
	}
}

// prerequisites returns the missing ones of the chart's crds/, and the Namespace if it is missing and is to be
// created. As with Helm, they are no part of the release, and are never changed or deleted.
func (u *update) prerequisites(ctx context.Context, objects []engine.Object) ([]engine.Object, error) {
	if u.goal != (deploy.Goal{}) {
		return nil, nil
	}
	missing, err := objectsOf(u.renderer.crds, nil)
	if err == nil {
		missing, err = u.Find(ctx, missing, u.Namespace)
	}
	missing = slices.DeleteFunc(missing, func(o engine.Object) bool { return o.Live != nil })
	ref := u.NamespaceRef()
	isNamespace := func(o engine.Object) bool { return o.Desired.Ref() == ref }
	if err != nil || u.history != nil || u.Predicted(ref) == engine.Create ||
		slices.ContainsFunc(objects, isNamespace) {
		return missing, err
	}
	switch live, err := u.Client.Get(ctx, kube.Namespaces, ref); {
	case live != nil || apierrors.IsForbidden(err):
		return missing, nil
	case err != nil:
		return nil, kube.Explain(ref, "read", err)
	case !u.renderer.CreateNamespace:
		return nil, fmt.Errorf("the namespace '%s' is not found; set create_namespace: true to make it", u.Namespace)
	}
	namespace := ref.Object()
	namespace.Set(u.Namespace, "metadata", "labels", "name") // as Helm does
	return append(missing, engine.Object{Desired: namespace, Origin: "create_namespace"}), nil
}

// admit refuses an object that is another's, or that the release would adopt and later delete.
// One that a revision in force has is the release's, although an edit may have removed its marks.
func (u *update) admit(live object.Object, h *engine.Handling) error {
	err := engine.Guard(u.String(), u.TakeOver)(live, h)
	if err != nil || u.TakeOver || u.owns(live) || u.previous[live.Ref().Identity()] != nil {
		return err
	}
	return errors.New("it exists, and is not the release's; set take_over: true to take it")
}
