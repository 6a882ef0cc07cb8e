package owner

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// A Tracker is what counts an object among its own, and may write or delete it: an app, a release, or another tool.
type Tracker struct {
	// ID is the label of an app or an ApplySet, or a release's "namespace/name". Other tools have none.
	ID string
	// Name is as in "the release shop/web".
	Name string
	// Marks are the labels and annotations that say so, as chains of keys. The first one decides.
	Marks [][]string
}

// The annotations by which an object says which release it is in.
const (
	ReleaseName      = "meta.helm.sh/release-name"
	ReleaseNamespace = "meta.helm.sh/release-namespace"
)

const (
	argoTracking = string(annotation.ArgoTracking)
	argoInstance = "argocd.argoproj.io/instance"
	instance     = "app.kubernetes.io/instance"
)

func label(key string) []string          { return []string{"metadata", "labels", key} }
func annotationPath(key string) []string { return []string{"metadata", "annotations", key} }

// TrackersOf returns an object's trackers. If there are several, the first is the one that may write it.
//
// A mark counts only if its tool has put it there. Controllers copy marks to what they make,
// and a manifest that was exported from a cluster may declare them.
func TrackersOf(o object.Object) (trackers []Tracker) {
	set := o.Text(label(PartOf)...)
	if app := AppOf(o); app != "" {
		trackers, set = append(trackers, Tracker{set, "the app " + app, [][]string{label(PartOf)}}), ""
	}
	if o.Controller() != nil {
		return trackers
	}
	others := slices.Concat(helmTrackers(o), argoTrackers(o), fluxTrackers(o, "kustomize", "Kustomization"))
	if set != "" {
		others = append(others, Tracker{set, "another ApplySet, by its label " + PartOf, [][]string{label(PartOf)}})
	}
	isDeclared := func(t Tracker) bool { return isSetBy(o, t.Marks[0], isSalts) }
	return append(trackers, slices.DeleteFunc(others, isDeclared)...)
}

// ReleaseOf returns the "namespace/name" of the release that an object names, or "".
func ReleaseOf(o object.Object) string {
	if name := o.Text(annotationPath(ReleaseName)...); name != "" {
		return o.Text(annotationPath(ReleaseNamespace)...) + "/" + name
	}
	return ""
}

// IsMarkedByHelm reports that it is Helm itself which has put an object into its release, and nothing that copies marks.
func IsMarkedByHelm(o object.Object) bool {
	return isSetBy(o, annotationPath(ReleaseName), func(manager string) bool { return manager == string(Helm) })
}

// helmTrackers puts Flux first, since only Flux may upgrade a release that it has made.
func helmTrackers(o object.Object) []Tracker {
	trackers := fluxTrackers(o, "helm", "HelmRelease")
	if release := ReleaseOf(o); release != "" {
		marks := [][]string{annotationPath(ReleaseName), annotationPath(ReleaseNamespace)}
		trackers = append(trackers, Tracker{release, "the release " + release, marks})
	}
	return trackers
}

func fluxTrackers(o object.Object, controller, kind string) []Tracker {
	name, namespace := label(controller+".toolkit.fluxcd.io/name"), label(controller+".toolkit.fluxcd.io/namespace")
	if o.Text(name...) == "" {
		return nil
	}
	named := object.Ref{Kind: kind, Namespace: o.Text(namespace...), Name: o.Text(name...)}
	return []Tracker{{Name: "Flux's " + named.String(), Marks: [][]string{name, namespace}}}
}

// argoTrackers counts the instance label only if Argo CD owns it, since most charts set it too.
func argoTrackers(o object.Object) []Tracker {
	isArgo := func(manager string) bool { return strings.HasPrefix(manager, "argocd") }
	var application string
	var marks [][]string
	// The ID is APPLICATION:GROUP/KIND:NAMESPACE/NAME, so a copy on another object can be told apart.
	if id := strings.SplitN(o.Text(annotationPath(argoTracking)...), ":", 3); len(id) == 3 {
		ref := o.Ref()
		namespace, name, _ := strings.Cut(id[2], "/")
		if id[1] == ref.GroupKind().Group+"/"+ref.Kind && name == ref.Name &&
			(ref.Namespace == "" || namespace == ref.Namespace) {
			application, marks = id[0], append(marks, annotationPath(argoTracking))
		}
	}
	for _, key := range []string{argoInstance, instance} {
		if name := o.Text(label(key)...); name != "" && (key == argoInstance || isSetBy(o, label(key), isArgo)) {
			application, marks = cmp.Or(application, name), append(marks, label(key))
		}
	}
	if marks == nil {
		return nil
	}
	return []Tracker{{Name: "Argo CD's Application " + application, Marks: marks}}
}

// isSetBy reports whether one of some managers owns a label or an annotation.
func isSetBy(o object.Object, mark []string, isWanted func(manager string) bool) bool {
	return slices.ContainsFunc(o.Items("metadata", "managedFields"), func(e object.Object) bool {
		return isWanted(e.Text("manager")) && e.Get("fieldsV1", "f:"+mark[0], "f:"+mark[1], "f:"+mark[2]) != nil
	})
}

// OtherTrackers returns an object's trackers, except the one with an ID.
func OtherTrackers(o object.Object, id string) []Tracker {
	return slices.DeleteFunc(TrackersOf(o), func(t Tracker) bool { return id != "" && t.ID == id })
}

// Holder names what may write an object, unless that is nothing or the tracker with an ID.
func Holder(o object.Object, id string) string {
	if trackers := TrackersOf(o); len(trackers) > 0 && (id == "" || trackers[0].ID != id) {
		return trackers[0].Name
	}
	return ""
}

// PartOf is the label by which an object says which ApplySet it is in.
const PartOf = "applyset.kubernetes.io/part-of"

const (
	appPrefix = saltPrefix + "app/"
	// kapp is kapp's field manager.
	kapp = "kapp"
)

var partOfLabel = fieldpath.MakePathOrDie("metadata", "labels", PartOf)

// OfApp returns the manager of an app.
func OfApp(namespace, name string) Manager { return Named(appPrefix + namespace + "/" + name) }

func (m Manager) isApp() bool { return strings.HasPrefix(string(m), appPrefix) }

// OfLabel returns the manager of the app that has labelled an object, or "". The
// label alone would not tell, as controllers and exports copy it.
func OfLabel(o object.Object) Manager {
	if o.Get("metadata", "labels", PartOf) == nil {
		return ""
	}
	owners, _ := Manager("").Read(o) // as far as it can be read
	for _, e := range owners.ownersOf(partOfLabel) {
		if m := Manager(e.manager()); m.isApp() {
			return m
		}
	}
	return ""
}

// AppOf names that app in a message, as "namespace/name", or is empty.
func AppOf(o object.Object) string { return strings.TrimPrefix(string(OfLabel(o)), appPrefix) }

// TransferTo returns a merge patch that gives target all of an app's fields, and the PartOf label whoever owns that
// now. The patch fails if the object has changed. It is nil if the app owns nothing.
func (r ManagedFields) TransferTo(target Manager) (object.Object, error) {
	if r.isFirstApply() {
		return nil, nil
	}
	label := fieldpath.NewSet(partOfLabel)
	mine, err := r.mine.with(r.mine.fields.Union(label))
	if err != nil {
		return nil, err
	}
	mine["manager"] = string(target)
	entries := []any{mine}
	for _, e := range r.others {
		if left := e.fields.Difference(label); !left.Empty() && !target.wrote(e) {
			item, err := e.with(left)
			if err != nil {
				return nil, err
			}
			entries = append(entries, item)
		}
	}
	return r.patchOf(entries), nil
}

// IsRecord reports a Secret in which an app or a release keeps what it must remember.
func IsRecord(o object.Object) bool {
	return o.Ref().GroupKind() == registry.Secret && strings.HasPrefix(o.Text("type"), "salt-k8s-bridge/")
}
