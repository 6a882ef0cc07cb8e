package release

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	helm "helm.sh/helm/v4/pkg/release/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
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
	for i := range objects {
		objects[i].IsFromChart = true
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
		r.learn(o)
	}
	return objects, err
}

// learn also spells a Secret's values as the server stores them.
func (r Release) learn(o object.Object) {
	r.Client.Secrets().Learn(o)
	if o.Ref().GroupKind() == registry.Secret {
		o.FoldStringData()
	}
}

// readObjects gives the desired objects: the revision's, after those that have to exist before it.
func (u *update) readObjects(ctx context.Context) error {
	objects, err := u.manifestsOf(u.revision)
	if err != nil {
		return err
	}
	jobHashes := map[object.Ref]string{}
	u.addJobHashes(jobHashes, objects)
	for i, o := range objects {
		if !u.desired.IsRepair {
			objects[i].Ambiguities = u.gaps().In(manifest.FromObject(o.Desired)).Ambiguities
		}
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
		u.notePrevious(objects[len(prerequisites):])
		u.setInventory(objects[len(prerequisites):], jobHashes)
	}
	d.Objects = make([]*deploy.Object, len(objects))
	for i, o := range objects {
		identity := o.Ref.Identity()
		if i >= len(prerequisites) {
			u.chooseHandling(&o)
		}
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
		o.OnlyOnDrift, o.IsOfHelm3 = true, u.revision.ApplyMethod != string(helm.ApplyMethodServerSideApply)
		o.PreviousManifests = []object.Object{o.Desired}
		return
	}
	o.PreviousManifests = u.previous[u.keyOf(o.Desired)]
	if former := u.formerHook(o.Live); former != nil {
		o.PreviousManifests = append(slices.Clip(o.PreviousManifests), former)
		o.Replace = o.Ref.GroupKind() == registry.Job // as in an app, since it has run, and cannot be changed
	}
	// Nobody owns the keys that the helm program has applied as stringData, so no apply would drop them.
	for _, previous := range o.PreviousManifests {
		for key, value := range previous.Map("data") {
			if o.Ref.GroupKind() == registry.Secret && !object.IsBlank(value) && o.Desired.Get("data", key) == nil {
				o.Unwanted = append(o.Unwanted, []string{"data", key})
			}
		}
	}
}

// formerHook returns the manifest by which a revision has made an object as a hook, or nil.
// A hook has none of the release's marks.
func (u *update) formerHook(live object.Object) object.Object {
	if !hook.Helm.Marks(live) {
		return nil
	}
	for _, revision := range slices.Backward(u.history) {
		hooks, _ := objectsOf(chart.HookObjects(revision.Hooks)) // what cannot be read has never run
		for _, o := range hooks {
			if u.keyOf(o.Desired) == u.keyOf(live) {
				u.learn(o.Desired)
				return o.Desired
			}
		}
	}
	return nil
}

// gaps are those among the values that the revision has just been rendered from.
func (u *update) gaps() (none manifest.Gaps) {
	if u.renderer == nil || u.goal != (deploy.Goal{}) {
		return none
	}
	return u.renderer.Gaps
}

// keyOf returns an identity that is the same for an object's manifest, before its scope is known, and for the object.
func (r Release) keyOf(o object.Object) object.Ref {
	return registry.InNamespace(o.Ref(), r.Namespace).Identity()
}

func hashManifest(o object.Object) string {
	o = o.Copy()
	delete(o.Map("metadata"), "namespace")
	return hash(o)
}

// addJobHashes notes those of the Jobs that expire, as only their outcomes are recorded.
func (u *update) addJobHashes(hashes map[object.Ref]string, objects []engine.Object) {
	for _, o := range objects {
		if ready.Expires(o.Desired) {
			hashes[u.keyOf(o.Desired)] = hashManifest(o.Desired)
		}
	}
}

// admit refuses an object that is another's, or that the release would adopt and later delete.
// One that a revision in force has is the release's, although an edit may have removed its marks.
func (u *update) admit(live object.Object, h *engine.Handling) error {
	err := engine.Guard(u.String(), u.TakeOver)(live, h)
	isMember := u.previous[u.keyOf(live)] != nil
	if err != nil || u.TakeOver || u.owns(live) || isMember || u.formerHook(live) != nil || u.isPrerequisite(live) {
		return err
	}
	return errors.New("it exists, and is not the release's; set take_over: true to take it")
}
