package registry

import (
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

var rows = []Row{
	{
		Version: "v1", Kind: "Namespace", Name: "namespace", Short: "ns",
		Type: reflect.TypeFor[corev1.Namespace](), ClusterScoped: true, Stage: Foundations, Discovered: true,
		HoldsData: true,
	},
	{
		Group: extensions, Version: "v1", Kind: "CustomResourceDefinition", Name: "custom_resource_definition",
		Short: "crd", Type: reflect.TypeFor[extensionsv1.CustomResourceDefinition](), ClusterScoped: true,
		Stage: Foundations, Discovered: true, HoldsData: true, Sample: "widgets.example.com",
		CABundles: []object.Path{{"spec", "conversion", "webhook", "clientConfig", "caBundle"}},
	},

	{
		Version: "v1", Kind: "ServiceAccount", Name: "service_account", Short: "sa",
		Type: reflect.TypeFor[corev1.ServiceAccount](), Stage: Policies,
	},
	{
		Version: "v1", Kind: "ResourceQuota", Name: "resource_quota", Short: "quota",
		Type: reflect.TypeFor[corev1.ResourceQuota](), Stage: Policies, Discovered: true,
	},
	{Version: "v1", Kind: "LimitRange", Name: "limit_range", Short: "limits", Type: reflect.TypeFor[corev1.LimitRange](), Stage: Policies},
	{Group: rbac, Version: "v1", Kind: "Role", Name: "role", Type: reflect.TypeFor[rbacv1.Role](), Stage: Policies},
	{
		Group: rbac, Version: "v1", Kind: "ClusterRole", Name: "cluster_role",
		Type: reflect.TypeFor[rbacv1.ClusterRole](), ClusterScoped: true, Stage: Policies,
	},
	{
		Group: "scheduling.k8s.io", Version: "v1", Kind: "PriorityClass", Name: "priority_class", Short: "pc",
		Type: reflect.TypeFor[schedulingv1.PriorityClass](), ClusterScoped: true, Stage: Policies, Discovered: true,
	},
	{
		Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass", Name: "storageclass", Short: "sc",
		Type: reflect.TypeFor[storagev1.StorageClass](), ClusterScoped: true, Stage: Policies,
		Stringified: []object.Path{{"parameters", object.Every}},
	},
	{Group: "node.k8s.io", Version: "v1", Kind: "RuntimeClass", ClusterScoped: true, Stage: Policies},
	{Group: networking, Version: "v1", Kind: "IngressClass", ClusterScoped: true, Stage: Policies},
	{
		Group: gateway, Version: "v1", Kind: "GatewayClass", Name: "gateway_class",
		Type: reflect.TypeFor[gatewayv1.GatewayClass](), ClusterScoped: true, Stage: Policies, Discovered: true,
	},

	{
		Group: rbac, Version: "v1", Kind: "RoleBinding", Name: "role_binding",
		Type: reflect.TypeFor[rbacv1.RoleBinding](), Stage: Configuration, Hints: roleIsFixed,
	},
	{
		Group: rbac, Version: "v1", Kind: "ClusterRoleBinding", Name: "cluster_role_binding",
		Type: reflect.TypeFor[rbacv1.ClusterRoleBinding](), ClusterScoped: true, Stage: Configuration,
		Hints: roleIsFixed,
	},
	{
		Version: "v1", Kind: "ConfigMap", Name: "configmap", Short: "cm",
		Type: reflect.TypeFor[corev1.ConfigMap](), Stage: Configuration, Discovered: true,
		Text:        []object.Path{{"data", object.Every}, {"binaryData", object.Every}},
		Stringified: []object.Path{{"data", object.Every}},
		UsedAt:      usedAs("configMap", "name"),
	},
	{
		Version: "v1", Kind: "Secret", Name: "secret",
		Type: reflect.TypeFor[corev1.Secret](), Stage: Configuration, Discovered: true,
		Text: secretValues, Secret: secretValues, Stringified: secretValues,
		UsedAt:   usedAs("secret", "secretName"),
		Defaults: []Default{{Field: object.Path{"type"}, Value: func(any) any { return "Opaque" }}},
	},
	{
		Version: "v1", Kind: "Service", Name: "service", Short: "svc",
		Type: reflect.TypeFor[corev1.Service](), Stage: Configuration, Discovered: true,
	},
	{
		Version: "v1", Kind: "PersistentVolume", Name: "persistent_volume", Short: "pv",
		Type: reflect.TypeFor[corev1.PersistentVolume](), ClusterScoped: true, Stage: Configuration, Discovered: true,
		HoldsData: true, Hints: []Hint{{"spec.capacity", required, "the spec must include 'capacity'"}},
	},
	{
		Version: "v1", Kind: "PersistentVolumeClaim", Name: "persistent_volume_claim", Short: "pvc",
		Type: reflect.TypeFor[corev1.PersistentVolumeClaim](), Stage: Configuration, Discovered: true,
		HoldsData: true,
		Hints:     []Hint{{"spec.resources[storage]", required, "the spec must include 'resources'"}},
	},
	{
		Group: networking, Version: "v1", Kind: "NetworkPolicy", Name: "network_policy", Short: "netpol",
		Type: reflect.TypeFor[networkingv1.NetworkPolicy](), Stage: Configuration, Discovered: true,
	},

	{Version: "v1", Kind: "Node", Name: "node", Short: "no", Type: reflect.TypeFor[corev1.Node](), ClusterScoped: true, Discovered: true},
	{
		Version: "v1", Kind: "Pod", Name: "pod", Short: "po", Type: reflect.TypeFor[corev1.Pod](),
		Hints: []Hint{{"spec", metav1.CauseTypeForbidden,
			"the fields above cannot be changed in place; delete the Pod first, or use a Deployment"}},
	},
	{
		Group: "apps", Version: "v1", Kind: "Deployment", Name: "deployment", Short: "deploy",
		Type: reflect.TypeFor[appsv1.Deployment](), Discovered: true,
		PodTemplate: inSpec, Defaults: selectsItsPods, Strategy: "strategy",
		Hints: []Hint{{"spec.strategy.rollingUpdate", metav1.CauseTypeForbidden,
			"Recreate takes no rollingUpdate; in a patch, set that to null"}},
	},
	{
		Group: "apps", Version: "v1", Kind: "StatefulSet", Name: "statefulset", Short: "sts",
		Type: reflect.TypeFor[appsv1.StatefulSet](), Discovered: true,
		PodTemplate: inSpec, Defaults: selectsItsPods, Strategy: "updateStrategy",
	},
	{
		Group: "apps", Version: "v1", Kind: "DaemonSet", Name: "daemonset", Short: "ds",
		Type: reflect.TypeFor[appsv1.DaemonSet](), Discovered: true,
		PodTemplate: inSpec, Defaults: selectsItsPods,
	},
	{
		Group: "apps", Version: "v1", Kind: "ReplicaSet", Name: "replicaset", Short: "rs",
		Type: reflect.TypeFor[appsv1.ReplicaSet](), Discovered: true,
		PodTemplate: inSpec, Defaults: selectsItsPods,
	},
	{Version: "v1", Kind: "ReplicationController", PodTemplate: inSpec},
	{
		Group: "batch", Version: "v1", Kind: "Job", Name: "job",
		Type:        reflect.TypeFor[batchv1.Job](),
		PodTemplate: inSpec, Defaults: neverRestarts(inSpec),
	},
	{
		Group: "batch", Version: "v1", Kind: "CronJob", Name: "cron_job", Short: "cj",
		Type:        reflect.TypeFor[batchv1.CronJob](),
		PodTemplate: inJobTemplate, Defaults: neverRestarts(inJobTemplate),
		Hints: []Hint{
			{"spec.schedule", required, "the spec must include 'schedule'"},
			{"spec.concurrencyPolicy", metav1.CauseTypeFieldValueNotSupported, "Invalid concurrency_policy"},
		},
	},
	{
		Group: "autoscaling", Version: "v2", Kind: "HorizontalPodAutoscaler", Name: "horizontal_pod_autoscaler",
		Short: "hpa", Type: reflect.TypeFor[autoscalingv2.HorizontalPodAutoscaler](),
	},
	{
		Group: "policy", Version: "v1", Kind: "PodDisruptionBudget", Name: "pod_disruption_budget", Short: "pdb",
		Type:  reflect.TypeFor[policyv1.PodDisruptionBudget](),
		Hints: []Hint{{"spec", invalid, "the spec cannot include both bounds"}},
	},
	{
		Group: networking, Version: "v1", Kind: "Ingress", Name: "ingress", Short: "ing",
		Type: reflect.TypeFor[networkingv1.Ingress](), Discovered: true, Unawaited: true,
	},
	{Group: gateway, Version: "v1", Kind: "Gateway", Name: "gateway", Type: reflect.TypeFor[gatewayv1.Gateway](), Discovered: true},
	{Group: gateway, Version: "v1", Kind: "HTTPRoute", Name: "http_route", Type: reflect.TypeFor[gatewayv1.HTTPRoute](), Discovered: true},
	{
		Group: gateway, Version: "v1beta1", Kind: "ReferenceGrant", Name: "reference_grant",
		Type: reflect.TypeFor[gatewayv1beta1.ReferenceGrant](), Discovered: true,
	},

	{
		Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService", ClusterScoped: true, Stage: Interceptors,
		CABundles: []object.Path{{"spec", "caBundle"}},
	},
	{Group: admission, Version: "v1", Kind: "MutatingWebhookConfiguration", ClusterScoped: true, Stage: Interceptors, Admission: true, CABundles: webhookBundles},
	{Group: admission, Version: "v1", Kind: "ValidatingWebhookConfiguration", ClusterScoped: true, Stage: Interceptors, Admission: true, CABundles: webhookBundles},
	{Group: admission, Version: "v1", Kind: "ValidatingAdmissionPolicy", ClusterScoped: true, Stage: Interceptors, Admission: true},
	{Group: admission, Version: "v1", Kind: "ValidatingAdmissionPolicyBinding", ClusterScoped: true, Stage: Interceptors, Admission: true},
}
