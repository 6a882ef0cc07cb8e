// Package export turns live objects into manifests. It knows nothing of Salt, and never uses the network.
package export

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

const every = object.Every

// bookkeeping is what the cluster and other tools write into any object.
var bookkeeping = slices.Concat(
	keys("annotations", object.LastApplied, "kubernetes.io/change-cause", "salt-k8s-bridge/manifest-hash",
		"kapp.k14s.io/original", "kapp.k14s.io/original-diff-md5", "kapp.k14s.io/identity",
		"deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation",
		"pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "volume.kubernetes.io/selected-node",
		"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner"),
	keys("labels", owner.PartOf, "kubernetes.io/metadata.name"),
	[]object.Path{{"metadata", "ownerReferences"}, {"metadata", "generateName"}, {"metadata", "finalizers"}},
)

func keys(field string, names ...string) (paths []object.Path) {
	for _, name := range names {
		paths = append(paths, object.Path{"metadata", field, name})
	}
	return paths
}

var jobLabels = keys("labels",
	"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name")

// assigned returns what the cluster has chosen for an object, and would choose otherwise for a copy.
func assigned(o object.Object) []object.Path {
	switch kind := o.Ref().GroupKind(); {
	case kind == registry.Service && o.Text("spec", "clusterIP") != "None":
		return []object.Path{
			{"spec", "clusterIP"}, {"spec", "clusterIPs"}, {"spec", "ipFamilies"}, {"spec", "healthCheckNodePort"},
		}
	case kind == registry.Job && o.Get("spec", "manualSelector") != true:
		paths := append([]object.Path{{"spec", "selector"}}, jobLabels...)
		for _, label := range jobLabels {
			paths = append(paths, slices.Concat(registry.For(kind).PodTemplate, label))
		}
		return paths
	case kind == registry.Claim && o.Get("metadata", "annotations", "pv.kubernetes.io/bound-by-controller") != nil:
		return []object.Path{{"spec", "volumeName"}}
	case kind == registry.Namespace:
		return []object.Path{{"spec"}}
	default:
		return nil
	}
}

type defaultValue struct {
	field object.Path
	value any
}

// The commonest defaults. They are left out, since they would only obscure what somebody has chosen.
var (
	podDefaults = []defaultValue{
		{object.Path{"dnsPolicy"}, "ClusterFirst"}, {object.Path{"schedulerName"}, "default-scheduler"},
		{object.Path{"restartPolicy"}, "Always"}, {object.Path{"terminationGracePeriodSeconds"}, int64(30)},
		{object.Path{"securityContext"}, map[string]any{}}, {object.Path{every, every, "resources"}, map[string]any{}},
		{object.Path{every, every, "terminationMessagePath"}, "/dev/termination-log"},
		{object.Path{every, every, "terminationMessagePolicy"}, "File"},
	}
	specDefaults = map[schema.GroupKind]map[string]any{
		registry.Deployment: {
			"progressDeadlineSeconds": int64(600), "revisionHistoryLimit": int64(10),
			"strategy": map[string]any{
				"type": "RollingUpdate", "rollingUpdate": map[string]any{"maxSurge": "25%", "maxUnavailable": "25%"},
			},
		},
		registry.Service: {
			"sessionAffinity": "None", "internalTrafficPolicy": "Cluster", "ipFamilyPolicy": "SingleStack",
		},
	}
)

// Clean returns a manifest whose apply would not change live. So it keeps every field that owner.Default owns.
func Clean(live object.Object, hasStatus bool) (object.Object, error) {
	owners, err := owner.Default.Read(live)
	if err != nil {
		return nil, err
	}
	o, declared := live.Copy(), owners.View()
	o.DropServerFields()
	if hasStatus {
		delete(o, "status")
	}
	o.Overlay(declared, slices.Concat(bookkeeping, assigned(live)))
	var defaults []defaultValue
	for key, value := range specDefaults[o.Ref().GroupKind()] {
		defaults = append(defaults, defaultValue{object.Path{"spec", key}, value})
	}
	if spec := registry.PodSpecOf(o); spec != nil {
		for _, p := range podDefaults {
			defaults = append(defaults, defaultValue{slices.Concat(spec, p.field), p.value})
		}
	}
	// A default that an apply drops comes back as it was.
	for _, p := range defaults {
		p.field.Visit(o, func(parent map[string]any, key string) {
			if reflect.DeepEqual(parent[key], p.value) {
				delete(parent, key)
			}
		})
	}
	for _, key := range []string{"labels", "annotations"} {
		if len(o.Map("metadata", key)) == 0 {
			delete(o.Map("metadata"), key)
		}
	}
	return o, nil
}

// transientKinds record what is happening, and not a desired state.
var transientKinds = []string{"Event", "Event.events.k8s.io", "Lease.coordination.k8s.io"}

// IsTransient reports a kind that is exported only if it is named.
func IsTransient(kind schema.GroupKind) bool { return slices.Contains(transientKinds, kind.String()) }

// IsDerived reports an object that the cluster, or an app, would make by itself.
func IsDerived(o object.Object) bool {
	if o.Controller() != nil {
		return true
	}
	switch ref := o.Ref(); ref.GroupKind() {
	case registry.ConfigMap:
		return ref.Name == "kube-root-ca.crt"
	case registry.ServiceAccount:
		return ref.Name == "default" && o["imagePullSecrets"] == nil && o["automountServiceAccountToken"] == nil &&
			o.Get("metadata", "annotations") == nil
	case registry.Secret:
		return o["type"] == "kubernetes.io/service-account-token" || owner.IsRecord(o)
	default:
		return o.Text("metadata", "labels", "endpoints.kubernetes.io/managed-by") != "" ||
			o.Get("metadata", "annotations", "endpoints.kubernetes.io/last-change-trigger-time") != nil
	}
}
