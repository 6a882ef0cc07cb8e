package e2e

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// These functions reach the API server directly, as an administrator, in the env's namespace.
// A kind is any of kubectl's words for a built-in one, or "plural.group" for a custom one at v1.
// Writes have the field managers that kubectl would give them.

// tryAPI sends a request, and returns the status code and the reply.
func (e *env) tryAPI(method, path, contentType string, body any) (int, M) {
	e.Helper()
	var content io.Reader
	if body != nil {
		content = strings.NewReader(toJSON(body))
	}
	request, err := http.NewRequest(method, "https://"+cluster().address+path, content)
	e.must(err)
	request.Header.Set("Content-Type", contentType)
	response, err := cluster().transport.RoundTrip(request)
	e.must(err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	e.must(err)
	if !strings.HasPrefix(string(data), "{") {
		return response.StatusCode, M{"message": string(data)}
	}
	return response.StatusCode, fromJSON(data).(M)
}

// api sends a request that must succeed. contentType is JSON unless it is given.
func (e *env) api(method, path string, body any, contentType ...string) M {
	e.Helper()
	code, reply := e.tryAPI(method, path, append(contentType, "application/json")[0], body)
	if code >= 300 {
		e.Fatalf("%s %s: %d %s", method, path, code, reply["message"])
	}
	return reply
}

var builtInVersions = strings.Fields(`v1 apps/v1 batch/v1 policy/v1 autoscaling/v2 coordination.k8s.io/v1
	rbac.authorization.k8s.io/v1 networking.k8s.io/v1 storage.k8s.io/v1 scheduling.k8s.io/v1 discovery.k8s.io/v1
	apiextensions.k8s.io/v1 admissionregistration.k8s.io/v1 apiregistration.k8s.io/v1`)

// collections caches paths, with {} for the namespace, by API version and word.
var collections sync.Map

func (e *env) discover(apiVersion string) {
	e.Helper()
	root := "/apis/" + apiVersion
	if apiVersion == "v1" {
		root = "/api/v1"
	}
	_, reply := e.tryAPI("GET", root, "", nil)
	for _, item := range reply.List("resources") {
		resource, scope := item.(M), "/"
		if resource["namespaced"] == true {
			scope = "/namespaces/{}/"
		}
		if plural := resource.Text("name"); !strings.Contains(plural, "/") {
			for _, word := range append(resource.List("shortNames"), plural, resource["singularName"]) {
				collections.Store(apiVersion+" "+word.(string), root+scope+plural)
			}
		}
	}
}

// pathIn waits until one of the API versions serves a kind. An empty name gives the collection.
func (e *env) pathIn(apiVersions []string, kind, name string) string {
	e.Helper()
	var path any
	isKnown := func() bool {
		return slices.ContainsFunc(apiVersions, func(apiVersion string) bool {
			path, _ = collections.Load(apiVersion + " " + strings.ToLower(kind))
			return path != nil
		})
	}
	e.eventually("the kind "+kind, func() bool {
		if !isKnown() {
			for _, apiVersion := range apiVersions {
				e.discover(apiVersion)
			}
		}
		return isKnown()
	})
	return strings.TrimSuffix(strings.Replace(path.(string), "{}", e.ns, 1)+"/"+url.PathEscape(name), "/")
}

func (e *env) pathOf(kind, name string) string {
	e.Helper()
	if plural, group, isCustom := strings.Cut(kind, "."); isCustom {
		return e.pathIn([]string{group + "/v1", group + "/v1alpha1"}, plural, name)
	}
	return e.pathIn(builtInVersions, kind, name)
}

func (e *env) pathFor(o M, name string) string {
	e.Helper()
	if namespace := o.Text("metadata.namespace"); namespace != "" {
		e = e.in(namespace)
	}
	return e.pathIn([]string{o.Text("apiVersion")}, o.Text("kind"), name)
}

// get returns an object, or nil.
func (e *env) get(kind, name string) M {
	e.Helper()
	code, reply := e.tryAPI("GET", e.pathOf(kind, name), "", nil)
	if code == http.StatusNotFound {
		return nil
	}
	e.that(code == http.StatusOK, reply)
	return reply
}

// live returns an object that must exist.
func (e *env) live(kind, name string) M {
	e.Helper()
	return e.api("GET", e.pathOf(kind, name), nil)
}

// missing asserts that an object does not exist.
func (e *env) missing(kind, name string) {
	e.Helper()
	e.equal(e.get(kind, name), nil)
}

// list takes label selectors.
func (e *env) list(kind string, selectors ...string) []M {
	e.Helper()
	items, query := []M{}, "?labelSelector="+url.QueryEscape(strings.Join(selectors, ","))
	for _, item := range e.api("GET", e.pathOf(kind, "")+query, nil).List("items") {
		items = append(items, item.(M))
	}
	return items
}

// names returns the sorted names of the objects of some kinds, without the ConfigMap that every namespace has.
func (e *env) names(kinds ...string) []string {
	e.Helper()
	names := M{}
	for _, kind := range kinds {
		for _, item := range e.list(kind) {
			names[item.Text("metadata.name")] = true
		}
	}
	delete(names, "kube-root-ca.crt")
	return names.Keys()
}

// create returns the last of the objects as the server has made it.
func (e *env) create(objects ...M) (created M) {
	e.Helper()
	for _, o := range objects {
		created = e.api("POST", e.pathFor(o, "")+"?fieldManager=kubectl-create", o)
	}
	return created
}

// applyAs is a server-side apply that forces conflicts.
func (e *env) applyAs(manager string, o M) M {
	e.Helper()
	path := e.pathFor(o, o.Text("metadata.name")) + "?force=true&fieldManager=" + manager
	return e.api("PATCH", path, o, "application/apply-patch+yaml")
}

// patch sends an M as a merge patch, and an L as a JSON patch.
func (e *env) patch(kind, name string, patch any) {
	e.Helper()
	e.patchAs("kubectl-patch", e.pathOf(kind, name), patch)
}

func (e *env) patchAs(manager, path string, patch any) {
	e.Helper()
	contentType := "application/merge-patch+json"
	if _, isList := patch.(L); isList {
		contentType = "application/json-patch+json"
	}
	e.api("PATCH", path+"?fieldManager="+manager, patch, contentType)
}

func (e *env) setStatus(kind, name string, status M) {
	e.Helper()
	e.patchAs("kubectl-patch", e.pathOf(kind, name)+"/status", M{"status": status})
}

// scale is kubectl scale.
func (e *env) scale(kind, name string, replicas int) {
	e.Helper()
	e.patchAs("kubectl", e.pathOf(kind, name)+"/scale", M{"spec": M{"replicas": replicas}})
}

// startDeleting does not wait for finalizers.
func (e *env) startDeleting(kind, name string) {
	e.Helper()
	e.api("DELETE", e.pathOf(kind, name)+"?propagationPolicy=Background", nil)
}

// delete waits until the object is gone.
func (e *env) delete(kind, name string) {
	e.Helper()
	uid := e.live(kind, name).At("metadata.uid")
	e.startDeleting(kind, name)
	e.eventually("the deletion of "+name, func() bool { return e.get(kind, name).At("metadata.uid") != uid })
}

// waitFor waits until an object has a value at a path.
func (e *env) waitFor(kind, name, path string, value any) {
	e.Helper()
	e.eventually(name+" to have "+toJSON(value)+" at "+path, func() bool {
		return toJSON(e.get(kind, name).At(path)) == toJSON(value)
	})
}

// newNamespace makes one that accepts Pods at once.
func (e *env) newNamespace() string {
	e.Helper()
	name := fresh()
	e.create(namespace(name))
	code, reply := e.tryAPI("POST", e.in(name).pathOf("sa", ""), "application/json", y("metadata: {name: default}"))
	e.that(code == http.StatusCreated || code == http.StatusConflict, reply)
	return name
}

// runPods starts Pods, and waits until they are ready.
func (e *env) runPods(pods ...M) {
	e.Helper()
	e.needsNode().create(pods...)
	for _, p := range pods {
		e.eventually("the Pod "+p.Text("metadata.name"), func() bool {
			return hasCondition(e.live("pod", p.Text("metadata.name")), "Ready")
		})
	}
}

func hasCondition(o M, kind string) bool {
	return slices.ContainsFunc(o.List("status.conditions"), func(condition any) bool {
		return at(condition, "type") == kind && at(condition, "status") == "True"
	})
}

// key returns how changes name an object of the namespace. kind is as in "apps/v1/Deployment".
func (e *env) key(kind, name string) string { return kind + "/" + e.ns + "/" + name }
