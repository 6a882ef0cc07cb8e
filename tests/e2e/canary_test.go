package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/modules"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/resource"
)

const (
	canary = "canary-31415926535"
	// knownCanary is in a Secret that the job has read before the call. Other objects and the server quote it.
	knownCanary = canary + "-known"
	// The call must learn these itself: one is in the Secret that it names, and one in its arguments.
	liveCanary  = canary + "-live"
	givenCanary = canary + "-given"
)

// canaryOffline matches the functions that take no secret and pass on no message of a server, so
// that nothing can quote one. The events of the engine kubernetes_watch have canaries in their own tests.
var canaryOffline = regexp.MustCompile(`^modules:kuberesource_|^runners:|^hooks:(manifest_as_sls|(resource\.)?watch)$|` +
	`kubernetes\.(api_resources|list_clusters|resources|normalise_manifest_input|render)$|` +
	`kubeadm\.(version|reset|join_params|token_(generate|list)|config_|alpha_)`)

func TestNoFunctionOrStateLeaksACanary(t *testing.T) {
	e := setupAlone(t)
	e.create(secret("known", "key", knownCanary))
	// No Pod can be scheduled on this Node, whatever the functions do to it.
	e.create(object("v1", "Node", e.ns,
		y("spec: {providerID: %s, taints: [{key: test, effect: NoSchedule}]}", knownCanary)))
	t.Cleanup(func() { e.startDeleting("node", e.ns) })
	all := slices.Concat(catalogue.All(), resource.Functions(modules.Functions()))

	e.sub("kubeadm", func(e *env) {
		e.must(os.WriteFile(filepath.Join(e.home, "kubeadm"), []byte("#!/bin/sh\necho \"$@\" >&2; exit 1\n"), 0o755))
		e.Setenv("PATH", e.home)
		e.Setenv("KUBECONFIG", cluster().admin)
		for _, f := range filter(all, func(f salt.Function) bool { return f.Module() == "kubeadm" }) {
			e.sub(f.Key(), func(e *env) { newCanaryTest(e, f).run() })
		}
	})
	e.sub("cluster", func(e *env) {
		for _, f := range filter(all, func(f salt.Function) bool { return f.Module() != "kubeadm" }) {
			e.sub(f.Key(), func(e *env) {
				e.Parallel()
				newCanaryTest(e, f).run()
			})
		}
	})
}

// A canaryTest calls one function, on objects of its own, through a proxy.
type canaryTest struct {
	*env
	function salt.Function
	params   salt.Params
	name     string
	server   *proxy

	// hasRun says that the handler has been reached, and hasHidden that a secret has been hidden on its way out.
	hasRun, hasHidden bool
}

func newCanaryTest(e *env, f salt.Function) *canaryTest {
	c := &canaryTest{env: e.otherMinion("local"), function: f, params: salt.List(f.Params, f.Keywords), name: fresh()}
	c.server = c.newProxy()
	c.set("kubernetes.kubeconfig", c.writeKubeconfig(M{"server": c.server.url}, M{}))
	if c.isAbout("node|cordon|taint|drain|k8s.*label") {
		c.name = e.ns
	}
	return c
}

func (c *canaryTest) isAbout(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(c.function.Name)
}

func (c *canaryTest) run() {
	kinds := []string{"Secret"}
	if slices.ContainsFunc(c.params, func(p salt.Param[any]) bool { return p.Name == "kind" }) {
		kinds = append(kinds, "Deployment")
	}
	c.createObjects(len(kinds) > 1)
	for _, isPreview := range []bool{true, false} {
		if isPreview && c.function.Effect == salt.Irreversible {
			continue // dispatch refuses that
		}
		job := c.newJob()
		for _, isRefused := range []func(request) bool{anyRequest, isCanaryWrite, nil} {
			for _, kind := range kinds {
				c.server.follow(c.refusing(isRefused))
				c.check(job, kind, isPreview)
			}
		}
	}
	if !c.hasHidden && !canaryOffline.MatchString(c.function.Key()) {
		c.Errorf("no call met a canary; give the function better arguments in canaryTest.arguments")
	}
}

func isCanaryWrite(r request) bool { return r.Method != "GET" && r.Resource != "leases" }

// refusing has the server quote some requests in a refusal. It also keeps the calls to the test's own objects.
func (c *canaryTest) refusing(isRefused func(request) bool) rule {
	return func(r request) fault {
		switch isInNamespace := strings.Contains(r.Path, "/namespaces/"+c.ns+"/"); {
		case isRefused != nil && isRefused(r):
			return status(http.StatusBadRequest, "BadRequest", "refused for "+knownCanary+": "+r.Body)
		case !isWrite(r) || isInNamespace || strings.HasSuffix(r.Resource, "reviews") ||
			r.Name == c.ns && r.Resource == "nodes":
		case r.Name == c.name || r.Name == "" && strings.Contains(r.Body, c.name):
			c.Cleanup(func() { c.tryAPI("DELETE", strings.TrimSuffix(r.Path, "/"+c.name)+"/"+c.name, "", nil) })
		default:
			c.Errorf("%s %s is not about an object of this test", r.Method, r.Path)
			return status(http.StatusForbidden, "Forbidden", "not an object of this test")
		}
		return nil
	}
}

// createObjects makes the Secret that the call names, and what else the function needs to get far.
func (c *canaryTest) createObjects(takesKind bool) {
	switch {
	case c.name == c.ns:
		return
	case c.isAbout("[._](app(s|_history|_present|_absent)?|heal|suspend|resume|plan|overview)$"):
		c.call("deploy_app", kw{"name": c.name, "manifest": c.manifest(liveCanary), "wait": false})
		return
	case c.isAbout("helm"):
		c.changed(c.state("helm_release_present",
			kw{"name": c.name, "chart": c.chart(), "values": M{"password": liveCanary}}))
		return
	}
	c.create(secret(c.name, "key", liveCanary))
	if c.isAbout("configmap") {
		c.create(configMap(c.name, "key", knownCanary))
	}
	if takesKind || c.isAbout("deployment|scale|restart|rollback|wait_for|mod_watch|_object$") {
		// What returns this Deployment as data, as export does, must not change its text.
		note := map[bool]string{false: knownCanary}[c.function.Redaction == salt.ByField]
		c.create(deployment(c.name, 0, M{"args": L{"--note=" + note}}))
	}
	if c.isAbout("events") {
		about := M{"kind": "Secret", "namespace": c.ns, "name": c.name}
		c.create(object("v1", "Event", c.name, M{"involvedObject": about, "message": knownCanary}))
	}
}

func (c *canaryTest) manifest(value string) L {
	return L{secret(c.name, "key", value), configMap(c.name, "url", "db://app:"+value+"@db")}
}

func (c *canaryTest) chart() string {
	c.write("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
	for i, o := range c.manifest("{{ .Values.password }}") {
		c.write(fmt.Sprintf("chart/templates/%d.yaml", i), o)
	}
	return "salt://chart"
}

// arguments has a value for each parameter whose name says what it is for, and for any other that is required.
func (c *canaryTest) arguments(kind string) kw {
	quoting := M{"annotations": M{"note": knownCanary}}
	byName := kw{
		"name": c.name, "node": c.name, "node_name": c.name, "namespace": c.ns, "kind": kind,
		"api_version": map[string]string{"Secret": "v1", "Deployment": "apps/v1"}[kind],
		"manifest":    c.manifest(givenCanary), "values": M{"password": givenCanary}, "token": givenCanary,
		"metadata": quoting, "patch": M{"metadata": quoting}, "fields": M{"metadata": quoting},
		"data": M{"key": knownCanary}, "string_data": M{"more": givenCanary},
		"jsonpath": ".metadata", "effect": "NoSchedule", "replicas": 0, "wait": false, "force_conflicts": true,
		"timeout": 6, "job_timeout": 6,
		"cache_path": filepath.Join(c.home, "bench.json"), "src_path": c.home, "dst_path": c.home,
	}
	if c.isAbout("secret") {
		byName["data"] = M{"key": givenCanary}
	}
	given := kw{}
	for _, p := range c.params {
		if value, isKnown := byName[p.Name]; isKnown {
			given[p.Name] = value
		} else if p.Required {
			given[p.Name] = c.requiredArgument(p)
		}
	}
	switch {
	case c.isAbout("status$"): // which takes an object or a manifest
		delete(given, "manifest")
	case c.isAbout("heal$|suspend|resume"):
		given["kind"] = "app"
	case c.isAbout("plan$"):
		given["manifest"], given["namespace"] = byName["manifest"], c.ns
	case c.isAbout("mod_watch"):
		given["sfun"], given["namespace"] = "deployment_present", c.ns
	case c.isAbout("node_ready"):
		given["timeout"] = 0.3
	case c.isAbout("roll_request"):
		given["request"] = `{"protocol": 1, "operation": "survey"}`
	case c.isAbout("sdb_get"):
		given["key"] = c.ns + "/secret/" + c.name + "/key"
	case c.isAbout("discover"):
		given["config"] = M{"kinds": "secret", "namespaces": c.ns, "label_selector": "!note"} // labels are grains
	}
	return given
}

func (c *canaryTest) requiredArgument(p salt.Param[any]) any {
	switch {
	case p.None == salt.NoneIsAllowed:
		return nil
	case p.Name == "chart":
		return c.chart()
	case p.Name == "source":
		c.write("group/part/objects.json", c.manifest(givenCanary))
		return "salt://group"
	case p.Name == "sources":
		return c.write("key", givenCanary)
	}
	for _, candidate := range []any{fresh(), 1, M{"note": knownCanary}} {
		value, _ := salt.Decode([]byte(toJSON(candidate)))
		if _, err := p.Type(value); err == nil {
			return candidate
		}
	}
	c.Fatalf("no value suits %s; add one to canaryTest.arguments", p.Name)
	return nil
}

// newJob returns a bridge that has read the known Secret, and notes when the function's handler runs.
func (c *canaryTest) newJob() rpc.Handler {
	noting := func(f salt.Function) salt.Function {
		run := f.Run
		f.Run = func(ctx context.Context, call *salt.Call) (any, error) {
			c.hasRun = true
			return run(ctx, call)
		}
		return f
	}
	f := noting(c.function)
	if f.Choose != nil {
		f.Choose = func(given python.Map) salt.Function { return noting(c.function.Choose(given)) }
	}
	inJob := *c.env
	inJob.job = salt.NewHandler(append(salt.Catalogue{func() []salt.Function { return []salt.Function{f} }},
		catalogue...))
	c.server.follow(nil)
	inJob.call("show_secret", "known", kw{"host": c.server.url})
	return inJob.job
}

// check makes one call, and searches all that leaves the bridge.
func (c *canaryTest) check(job rpc.Handler, kind string, isPreview bool) {
	call := &rpc.Call{Function: c.function.Key(), Test: isPreview, Saltenv: "base", Subject: c.name}
	call.Arguments = []byte(toJSON(c.arguments(kind)))
	if c.function.Loader == salt.Resources {
		target := regexp.MustCompile(`'(\w+):`).FindStringSubmatch(c.function.Example)[1]
		call.Subject = toJSON(M{"Kind": target, "Namespace": c.ns, "Name": c.name})
	}
	var said []string
	var mu sync.Mutex
	c.hasRun = false
	result, err := job(c.ctx, call, func(callback *rpc.Callback) ([]byte, error) {
		mu.Lock()
		defer mu.Unlock()
		arguments := fromJSON(callback.GetArguments()).(L)
		if name := callback.GetName(); name == "log" || name == "progress" {
			said = append(said, toJSON(arguments))
		}
		value, err := c.answerAny(callback.GetName(), arguments)
		return []byte(toJSON(value)), err
	})
	mu.Lock()
	defer mu.Unlock()
	if err != nil {
		said = append(said, err.Error())
	} else if c.function.Redaction != salt.ShowsSecrets {
		said = append(said, string(result.GetValue()))
	}
	text := strings.Join(said, "\n")
	c.that(c.hasRun, "the handler did not run", text)
	c.lacks(text, append(canarySpellings(), "internal error")...)
	c.hasHidden = c.hasHidden || strings.Contains(text, strings.Trim(redact.Hidden, "<>"))
}

// answerAny also answers the callbacks for which other tests use real Salt.
func (c *canaryTest) answerAny(callback string, arguments L) (any, error) {
	switch {
	case callback == "is_outdated":
		return true, nil
	case callback == "returns":
		time.Sleep(10 * time.Millisecond) // as the master does, when there is none
		return L{}, nil
	case slices.Contains([]string{"installation", "resources", "options_set", "publish", "new_jid"}, callback),
		callback == "calling_state", callback == "unknown_minions",
		callback == "salt" && arguments[0] == "config.get":
		return M{}, nil
	}
	return c.answer(callback, arguments, nil)
}

// canarySpellings are the canary itself, and its base64 wherever in a longer text it stands.
func canarySpellings() []string {
	spellings := []string{canary}
	for skipped := range 3 {
		spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(canary[skipped:][:15])))
	}
	return spellings
}
