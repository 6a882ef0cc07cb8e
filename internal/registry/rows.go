package registry

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

const (
	admission  = "admissionregistration.k8s.io"
	extensions = "apiextensions.k8s.io"
	gateway    = "gateway.networking.k8s.io"
	networking = "networking.k8s.io"
	rbac       = "rbac.authorization.k8s.io"
)

// The kinds that other packages have rules about.
var (
	ClusterRole        = schema.GroupKind{Group: rbac, Kind: "ClusterRole"}
	ClusterRoleBinding = schema.GroupKind{Group: rbac, Kind: "ClusterRoleBinding"}
	CRD                = schema.GroupKind{Group: extensions, Kind: "CustomResourceDefinition"}
	Claim              = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	LimitRange         = schema.GroupKind{Kind: "LimitRange"}
	Namespace          = schema.GroupKind{Kind: "Namespace"}
	Pod                = schema.GroupKind{Kind: "Pod"}
	PriorityClass      = schema.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}
	ResourceQuota      = schema.GroupKind{Kind: "ResourceQuota"}
	Role               = schema.GroupKind{Group: rbac, Kind: "Role"}
	RoleBinding        = schema.GroupKind{Group: rbac, Kind: "RoleBinding"}
	RuntimeClass       = schema.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"}
	Secret             = schema.GroupKind{Kind: "Secret"}
	ServiceAccount     = schema.GroupKind{Kind: "ServiceAccount"}
	StorageClass       = schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
)

var (
	secretValues   = []object.Path{{"data", object.Every}, {"stringData", object.Every}}
	webhookBundles = []object.Path{{"webhooks", object.Every, "clientConfig", "caBundle"}}
)

var rows = []Row{
	{Version: "v1", Kind: "Namespace", Name: "namespace", ClusterScoped: true, Stage: Foundations, Discovered: true},
	{
		Group: extensions, Version: "v1", Kind: "CustomResourceDefinition", Name: "custom_resource_definition",
		ClusterScoped: true, Stage: Foundations, Discovered: true,
		CABundles: []object.Path{{"spec", "conversion", "webhook", "clientConfig", "caBundle"}},
	},

	{Version: "v1", Kind: "ServiceAccount", Name: "service_account", Stage: Policies},
	{Version: "v1", Kind: "ResourceQuota", Name: "resource_quota", Stage: Policies, Discovered: true},
	{Version: "v1", Kind: "LimitRange", Name: "limit_range", Stage: Policies},
	{Group: rbac, Version: "v1", Kind: "Role", Name: "role", Stage: Policies},
	{Group: rbac, Version: "v1", Kind: "ClusterRole", Name: "cluster_role", ClusterScoped: true, Stage: Policies},
	{Group: "scheduling.k8s.io", Version: "v1", Kind: "PriorityClass", Name: "priority_class", ClusterScoped: true, Stage: Policies, Discovered: true},
	{Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass", Name: "storageclass", ClusterScoped: true, Stage: Policies},
	{Group: "node.k8s.io", Version: "v1", Kind: "RuntimeClass", ClusterScoped: true, Stage: Policies},
	{Group: networking, Version: "v1", Kind: "IngressClass", ClusterScoped: true, Stage: Policies},
	{Group: gateway, Version: "v1", Kind: "GatewayClass", Name: "gateway_class", ClusterScoped: true, Stage: Policies, Discovered: true},

	{Group: rbac, Version: "v1", Kind: "RoleBinding", Name: "role_binding", Stage: Configuration},
	{Group: rbac, Version: "v1", Kind: "ClusterRoleBinding", Name: "cluster_role_binding", ClusterScoped: true, Stage: Configuration},
	{
		Version: "v1", Kind: "ConfigMap", Name: "configmap", Stage: Configuration, Discovered: true,
		Text: []object.Path{{"data", object.Every}, {"binaryData", object.Every}},
	},
	{Version: "v1", Kind: "Secret", Name: "secret", Stage: Configuration, Discovered: true, Text: secretValues, Secret: secretValues},
	{Version: "v1", Kind: "Service", Name: "service", Stage: Configuration, Discovered: true},
	{Version: "v1", Kind: "PersistentVolume", Name: "persistent_volume", ClusterScoped: true, Stage: Configuration, Discovered: true},
	{Version: "v1", Kind: "PersistentVolumeClaim", Name: "persistent_volume_claim", Stage: Configuration, Discovered: true},
	{Group: networking, Version: "v1", Kind: "NetworkPolicy", Name: "network_policy", Stage: Configuration, Discovered: true},

	{Version: "v1", Kind: "Node", Name: "node", ClusterScoped: true, Discovered: true},
	{Version: "v1", Kind: "Pod", Name: "pod"},
	{Group: "apps", Version: "v1", Kind: "Deployment", Name: "deployment", Discovered: true},
	{Group: "apps", Version: "v1", Kind: "StatefulSet", Name: "statefulset", Discovered: true},
	{Group: "apps", Version: "v1", Kind: "DaemonSet", Name: "daemonset", Discovered: true},
	{Group: "apps", Version: "v1", Kind: "ReplicaSet", Name: "replicaset", Discovered: true},
	{Group: "batch", Version: "v1", Kind: "Job", Name: "job"},
	{Group: "batch", Version: "v1", Kind: "CronJob", Name: "cron_job"},
	{Group: "autoscaling", Version: "v2", Kind: "HorizontalPodAutoscaler", Name: "horizontal_pod_autoscaler"},
	{Group: "policy", Version: "v1", Kind: "PodDisruptionBudget", Name: "pod_disruption_budget"},
	{Group: networking, Version: "v1", Kind: "Ingress", Name: "ingress", Discovered: true},
	{Group: gateway, Version: "v1", Kind: "Gateway", Name: "gateway", Discovered: true},
	{Group: gateway, Version: "v1", Kind: "HTTPRoute", Name: "http_route", Discovered: true},
	{Group: gateway, Version: "v1beta1", Kind: "ReferenceGrant", Name: "reference_grant", Discovered: true},

	{
		Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService", ClusterScoped: true, Stage: Interceptors,
		CABundles: []object.Path{{"spec", "caBundle"}},
	},
	{Group: admission, Version: "v1", Kind: "MutatingWebhookConfiguration", ClusterScoped: true, Stage: Interceptors, Admission: true, CABundles: webhookBundles},
	{Group: admission, Version: "v1", Kind: "ValidatingWebhookConfiguration", ClusterScoped: true, Stage: Interceptors, Admission: true, CABundles: webhookBundles},
	{Group: admission, Version: "v1", Kind: "ValidatingAdmissionPolicy", ClusterScoped: true, Stage: Interceptors, Admission: true},
	{Group: admission, Version: "v1", Kind: "ValidatingAdmissionPolicyBinding", ClusterScoped: true, Stage: Interceptors, Admission: true},
}
