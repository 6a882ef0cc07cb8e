package owner

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Helm is the manager of releases, as it is for the helm program.
const Helm Manager = "helm"

// The annotations by which an object says which release it is in.
const (
	ReleaseName      = "meta.helm.sh/release-name"
	ReleaseNamespace = "meta.helm.sh/release-namespace"
)

var releaseAnnotation = fieldpath.MakePathOrDie("metadata", "annotations", ReleaseName)

// isFormerHelm reports the updates of Helm 3, and all writes of a Helm that goes by
// another name: a renamed program, or a tool that is built on its SDK.
func isFormerHelm(e entry) bool {
	isRenamed := strings.Contains(strings.ToLower(e.manager()), string(Helm)) && e.fields.Has(releaseAnnotation)
	return e.Text("subresource") == "" && (e.manager() == string(Helm) || isRenamed)
}

// HasHelmUpdates reports that an apply by Helm would leave behind fields that the release has dropped, because an
// earlier Helm owns them.
func (r ManagedFields) HasHelmUpdates() bool { return slices.ContainsFunc(r.others, isFormerHelm) }

// MigrateHelmUpdates returns a merge patch that fixes that, or nil if there is no need. The patch fails if the object
// has changed. The owners are then as if declared had been applied: an update also owns the server's defaults, and
// those lose their owner.
func (r ManagedFields) MigrateHelmUpdates(declared object.Object) (object.Object, error) {
	if !r.HasHelmUpdates() {
		return nil, nil
	}
	fields, entries := fieldpath.NewSet(), []any{}
	for _, e := range r.others {
		if isFormerHelm(e) {
			fields = fields.Union(filter(e.fields, func(path fieldpath.Path) bool { return has(declared, path) }))
		} else {
			entries = append(entries, e.Object)
		}
	}
	mine, err := r.others[slices.IndexFunc(r.others, isFormerHelm)].with(fields.Union(r.mine.fields))
	mine["manager"], mine["operation"] = string(r.self), string(metav1.ManagedFieldsOperationApply)
	return r.patchOf(append(entries, mine)), err
}
