package e2e

import (
	"fmt"
	"slices"
)

const rbac = "rbac.authorization.k8s.io/v1"

// Paths in a workload.
const (
	podSpec   = "spec.template.spec"
	container = podSpec + ".containers.0"
)

// Kinds as the keys of changes have them.
const (
	configMapKind  = "v1/ConfigMap"
	secretKind     = "v1/Secret"
	deploymentKind = "apps/v1/Deployment"
)

func object(apiVersion, kind, name string, fields ...M) M {
	return merged(M{"apiVersion": apiVersion, "kind": kind}, merged(fields...)).With("metadata.name", name)
}

func namespace(name string) M { return object("v1", "Namespace", name) }

func pairs(keysAndValues []string) M {
	m := M{}
	for pair := range slices.Chunk(keysAndValues, 2) {
		m[pair[0]] = pair[1]
	}
	return m
}

// configMap has key: value, unless keys and values are given.
func configMap(name string, keysAndValues ...string) M {
	if keysAndValues == nil {
		keysAndValues = []string{"key", "value"}
	}
	return object("v1", "ConfigMap", name, M{"data": pairs(keysAndValues)})
}

// configMaps are named by a prefix and a number.
func configMaps(prefix string, n int) (all L) {
	for i := range n {
		all = append(all, configMap(fmt.Sprint(prefix, i)))
	}
	return all
}

func secret(name string, keysAndValues ...string) M {
	return object("v1", "Secret", name, M{"stringData": pairs(keysAndValues)})
}

func pod(name string, spec ...M) M {
	usual := M{"containers": L{M{"name": "main", "image": image}}, "terminationGracePeriodSeconds": 0}
	return object("v1", "Pod", name, M{"spec": merged(usual, merged(spec...))})
}

// deployment takes fields of its container.
func deployment(name string, replicas int, fields ...M) M {
	labels, main := M{"app": name}, merged(M{"name": "main", "image": image}, merged(fields...))
	return object("apps/v1", "Deployment", name, M{"spec": M{
		"replicas": replicas,
		"selector": M{"matchLabels": labels},
		"template": M{"metadata": M{"labels": labels}, "spec": M{"containers": L{main}}},
	}})
}

// workload is a Deployment, StatefulSet, DaemonSet or ReplicaSet whose Pods stop at once.
func workload(kind, name string, replicas int, fields ...M) M {
	made := deployment(name, replicas, fields...).With("kind", kind).With(podSpec+".terminationGracePeriodSeconds", 0)
	if kind == "DaemonSet" {
		return made.With("spec.replicas", omit)
	}
	return made
}

func job(name, script string, spec ...M) M {
	inner := pod(name, M{"restartPolicy": "Never"}).With("spec.containers.0.command", L{"sh", "-c", script})
	usual := M{"backoffLimit": 0, "template": M{"spec": inner["spec"]}}
	return object("batch/v1", "Job", name, M{"spec": merged(usual, merged(spec...))})
}

// annotated adds annotations, given as keys and values.
func annotated(o M, keysAndValues ...string) M {
	return o.With("metadata.annotations", merged(o.Map("metadata.annotations"), pairs(keysAndValues)))
}

// held has a finalizer that nothing removes.
func held(o M) M { return o.With("metadata.finalizers", L{"example.com/hold"}) }

// hasty is waited for only a second. A call's timeout as short would race the writes too.
func hasty(o M) M { return annotated(o, "pulumi.com/timeoutSeconds", "1") }

// loadBalancer is a Service that gets no address, unless the test gives it one.
func loadBalancer(name string) M {
	return object("v1", "Service", name, y("spec: {type: LoadBalancer, ports: [{port: 80}]}"))
}

// unready fails a wait after a second.
func unready() M { return hasty(loadBalancer("lb")) }

// crd defines the kind Widget in the group prefix.example.com. Its spec has a size, unless properties are given.
func crd(prefix string, properties ...M) M {
	if properties == nil {
		properties = []M{y("size: {type: integer}")}
	}
	return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", widgets(prefix), y(`
		spec:
		  group: %s.example.com
		  scope: Namespaced
		  names: {kind: Widget, plural: widgets}
		  versions:
		  - name: v1
		    served: true
		    storage: true
		    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: %s}}}}
		`, prefix, toJSON(merged(properties...))))
}

// widgets is the name of a crd, and the word for its kind.
func widgets(prefix string) string { return "widgets." + prefix + ".example.com" }

// widget is named "one", and has the size 1 unless a spec is given.
func widget(prefix string, spec ...M) M {
	if spec == nil {
		spec = []M{{"size": 1}}
	}
	return object(prefix+".example.com/v1", "Widget", "one", M{"spec": merged(spec...)})
}
