package registry

import (
	"path"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	extensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	admission   = "admissionregistration.k8s.io"
	aggregation = "apiregistration.k8s.io"
	extensions  = "apiextensions.k8s.io"
	gateway     = "gateway.networking.k8s.io"
	networking  = "networking.k8s.io"
	rbac        = "rbac.authorization.k8s.io"
)

// The kinds that other packages have rules about.
var (
	APIService            = schema.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
	Autoscaler            = schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
	ClusterRole           = schema.GroupKind{Group: rbac, Kind: "ClusterRole"}
	ClusterRoleBinding    = schema.GroupKind{Group: rbac, Kind: "ClusterRoleBinding"}
	CRD                   = schema.GroupKind{Group: extensions, Kind: "CustomResourceDefinition"}
	Claim                 = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	ConfigMap             = schema.GroupKind{Kind: "ConfigMap"}
	CronJob               = schema.GroupKind{Group: "batch", Kind: "CronJob"}
	DaemonSet             = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	Deployment            = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	Ingress               = schema.GroupKind{Group: networking, Kind: "Ingress"}
	Job                   = schema.GroupKind{Group: "batch", Kind: "Job"}
	LimitRange            = schema.GroupKind{Kind: "LimitRange"}
	MutatingWebhooks      = schema.GroupKind{Group: admission, Kind: "MutatingWebhookConfiguration"}
	Namespace             = schema.GroupKind{Kind: "Namespace"}
	NetworkPolicy         = schema.GroupKind{Group: networking, Kind: "NetworkPolicy"}
	Node                  = schema.GroupKind{Kind: "Node"}
	Pod                   = schema.GroupKind{Kind: "Pod"}
	PriorityClass         = schema.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}
	ReplicaSet            = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	ReplicationController = schema.GroupKind{Kind: "ReplicationController"}
	ResourceQuota         = schema.GroupKind{Kind: "ResourceQuota"}
	Role                  = schema.GroupKind{Group: rbac, Kind: "Role"}
	RoleBinding           = schema.GroupKind{Group: rbac, Kind: "RoleBinding"}
	RuntimeClass          = schema.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"}
	Secret                = schema.GroupKind{Kind: "Secret"}
	Service               = schema.GroupKind{Kind: "Service"}
	ServiceAccount        = schema.GroupKind{Kind: "ServiceAccount"}
	StatefulSet           = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	StorageClass          = schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
	ValidatingWebhooks    = schema.GroupKind{Group: admission, Kind: "ValidatingWebhookConfiguration"}
)

var (
	inSpec         = object.Path{"spec", "template"}
	inJobTemplate  = object.Path{"spec", "jobTemplate", "spec", "template"}
	secretValues   = []object.Path{{"data", object.Every}, {"stringData", object.Every}}
	webhookBundles = []object.Path{{"webhooks", object.Every, "clientConfig", "caBundle"}}
	roleIsFixed    = []Hint{{"roleRef", invalid, "roleRef is immutable, so delete the binding first"}}
	selectsItsPods = []Default{{
		Field: object.Path{"spec", "selector"},
		Given: object.Path{"spec", "template", "metadata", "labels"},
		Value: func(labels any) any { return map[string]any{"matchLabels": labels} },
	}}
)

const required, invalid = metav1.CauseTypeFieldValueRequired, metav1.CauseTypeFieldValueInvalid

func neverRestarts(template object.Path) []Default {
	podSpec := slices.Concat(template, object.Path{"spec"})
	field := slices.Concat(podSpec, object.Path{"restartPolicy"})
	return []Default{{Field: field, Given: podSpec, Value: func(any) any { return "Never" }}}
}

func admissionRow(kind string, bundles []object.Path) Row {
	return Row{
		Group: admission, Version: "v1", Kind: kind, ClusterScoped: true, Stage: Interceptors, Admission: true,
		CABundles: bundles,
	}
}

// namedByType gives each row that has a Type the kind and the version of that.
func namedByType(rows []Row) []Row {
	for i, row := range rows {
		if row.Type != nil {
			rows[i].Kind, rows[i].Version = row.Type.Name(), path.Base(row.Type.PkgPath())
		}
	}
	return rows
}

var rows = namedByType([]Row{
	{
		Type: reflect.TypeFor[corev1.Namespace](), Name: "namespace", Short: "ns", ClusterScoped: true,
		Stage: Foundations, Discovered: true, HoldsData: true,
	},
	{
		Group: extensions, Type: reflect.TypeFor[extensionsv1.CustomResourceDefinition](),
		Name: "custom_resource_definition", Short: "crd", ClusterScoped: true, Stage: Foundations, Discovered: true,
		HoldsData: true, Sample: "widgets.example.com",
		CABundles: []object.Path{{"spec", "conversion", "webhook", "clientConfig", "caBundle"}},
	},

	{Type: reflect.TypeFor[corev1.ServiceAccount](), Name: "service_account", Short: "sa", Stage: Policies},
	{
		Type: reflect.TypeFor[corev1.ResourceQuota](), Name: "resource_quota", Short: "quota", Stage: Policies,
		Discovered: true,
	},
	{Type: reflect.TypeFor[corev1.LimitRange](), Name: "limit_range", Short: "limits", Stage: Policies},
	{Group: rbac, Type: reflect.TypeFor[rbacv1.Role](), Name: "role", Stage: Policies},
	{
		Group: rbac, Type: reflect.TypeFor[rbacv1.ClusterRole](), Name: "cluster_role", ClusterScoped: true,
		Stage: Policies,
	},
	{
		Group: "scheduling.k8s.io", Type: reflect.TypeFor[schedulingv1.PriorityClass](), Name: "priority_class",
		Short: "pc", ClusterScoped: true, Stage: Policies, Discovered: true,
	},
	{
		Group: "storage.k8s.io", Type: reflect.TypeFor[storagev1.StorageClass](), Name: "storageclass", Short: "sc",
		ClusterScoped: true, Stage: Policies,
		Stringified: []object.Path{{"parameters", object.Every}},
	},
	{Group: "node.k8s.io", Version: "v1", Kind: "RuntimeClass", ClusterScoped: true, Stage: Policies},
	{Group: networking, Version: "v1", Kind: "IngressClass", ClusterScoped: true, Stage: Policies},
	{
		Group: gateway, Type: reflect.TypeFor[gatewayv1.GatewayClass](), Name: "gateway_class", ClusterScoped: true,
		Stage: Policies, Discovered: true,
	},

	{
		Group: rbac, Type: reflect.TypeFor[rbacv1.RoleBinding](), Name: "role_binding", Stage: Configuration,
		Hints: roleIsFixed,
	},
	{
		Group: rbac, Type: reflect.TypeFor[rbacv1.ClusterRoleBinding](), Name: "cluster_role_binding",
		ClusterScoped: true, Stage: Configuration, Hints: roleIsFixed,
	},
	{
		Type: reflect.TypeFor[corev1.ConfigMap](), Name: "configmap", Short: "cm", Stage: Configuration,
		Discovered:  true,
		Text:        []object.Path{{"data", object.Every}, {"binaryData", object.Every}},
		Stringified: []object.Path{{"data", object.Every}},
		UsedAt:      usedAs("configMap", "name"),
	},
	{
		Type: reflect.TypeFor[corev1.Secret](), Name: "secret", Stage: Configuration, Discovered: true,
		Text: secretValues, Secret: secretValues, Stringified: secretValues,
		UsedAt:   usedAs("secret", "secretName"),
		Defaults: []Default{{Field: object.Path{"type"}, Value: func(any) any { return "Opaque" }}},
	},
	{Type: reflect.TypeFor[corev1.Service](), Name: "service", Short: "svc", Stage: Configuration, Discovered: true},
	{
		Type: reflect.TypeFor[corev1.PersistentVolume](), Name: "persistent_volume", Short: "pv", ClusterScoped: true,
		Stage: Configuration, Discovered: true, HoldsData: true,
		Hints: []Hint{{"spec.capacity", required, "the spec must include 'capacity'"}},
	},
	{
		Type: reflect.TypeFor[corev1.PersistentVolumeClaim](), Name: "persistent_volume_claim", Short: "pvc",
		Stage: Configuration, Discovered: true, HoldsData: true,
		Hints: []Hint{{"spec.resources[storage]", required, "the spec must include 'resources'"}},
	},
	{
		Group: networking, Type: reflect.TypeFor[networkingv1.NetworkPolicy](), Name: "network_policy", Short: "netpol",
		Stage: Configuration, Discovered: true,
	},

	{Type: reflect.TypeFor[corev1.Node](), Name: "node", Short: "no", ClusterScoped: true, Discovered: true},
	{
		Type: reflect.TypeFor[corev1.Pod](), Name: "pod", Short: "po",
		Hints: []Hint{{"spec", metav1.CauseTypeForbidden,
			"the fields above cannot be changed in place; delete the Pod first, or use a Deployment"}},
	},
	{
		Group: "apps", Type: reflect.TypeFor[appsv1.Deployment](), Name: "deployment", Short: "deploy",
		Discovered: true, PodTemplate: inSpec, Defaults: selectsItsPods, Strategy: "strategy",
		Hints: []Hint{{"spec.strategy.rollingUpdate", metav1.CauseTypeForbidden,
			"Recreate takes no rollingUpdate; in a patch, set that to null"}},
	},
	{
		Group: "apps", Type: reflect.TypeFor[appsv1.StatefulSet](), Name: "statefulset", Short: "sts", Discovered: true,
		PodTemplate: inSpec, Defaults: selectsItsPods, Strategy: "updateStrategy",
	},
	{
		Group: "apps", Type: reflect.TypeFor[appsv1.DaemonSet](), Name: "daemonset", Short: "ds", Discovered: true,
		PodTemplate: inSpec, Defaults: selectsItsPods,
	},
	{
		Group: "apps", Type: reflect.TypeFor[appsv1.ReplicaSet](), Name: "replicaset", Short: "rs", Discovered: true,
		PodTemplate: inSpec, Defaults: selectsItsPods,
	},
	{Version: "v1", Kind: "ReplicationController", PodTemplate: inSpec},
	{
		Group: "batch", Type: reflect.TypeFor[batchv1.Job](), Name: "job", PodTemplate: inSpec,
		Defaults: neverRestarts(inSpec),
	},
	{
		Group: "batch", Type: reflect.TypeFor[batchv1.CronJob](), Name: "cron_job", Short: "cj",
		PodTemplate: inJobTemplate, Defaults: neverRestarts(inJobTemplate),
		Hints: []Hint{
			{"spec.schedule", required, "the spec must include 'schedule'"},
			{"spec.concurrencyPolicy", metav1.CauseTypeFieldValueNotSupported, "Invalid concurrency_policy"},
		},
	},
	{
		Group: "autoscaling", Type: reflect.TypeFor[autoscalingv2.HorizontalPodAutoscaler](),
		Name: "horizontal_pod_autoscaler", Short: "hpa",
	},
	{
		Group: "policy", Type: reflect.TypeFor[policyv1.PodDisruptionBudget](), Name: "pod_disruption_budget",
		Short: "pdb",
		Hints: []Hint{{"spec", invalid, "the spec cannot include both bounds"}},
	},
	{
		Group: networking, Type: reflect.TypeFor[networkingv1.Ingress](), Name: "ingress", Short: "ing",
		Discovered: true, Unawaited: true,
	},
	{Group: gateway, Type: reflect.TypeFor[gatewayv1.Gateway](), Name: "gateway", Discovered: true},
	{Group: gateway, Type: reflect.TypeFor[gatewayv1.HTTPRoute](), Name: "http_route", Discovered: true},
	{Group: gateway, Type: reflect.TypeFor[gatewayv1beta1.ReferenceGrant](), Name: "reference_grant", Discovered: true},

	{
		Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService", ClusterScoped: true, Stage: Interceptors,
		CABundles: []object.Path{{"spec", "caBundle"}},
	},
	admissionRow(MutatingWebhooks.Kind, webhookBundles),
	admissionRow(ValidatingWebhooks.Kind, webhookBundles),
	admissionRow("ValidatingAdmissionPolicy", nil),
	admissionRow("ValidatingAdmissionPolicyBinding", nil),
})
