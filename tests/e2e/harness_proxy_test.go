package e2e

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
)

// A request is one that a proxy has received.
type request struct {
	Method, Path, Query, Body, Upgrade string
	// Verb is Kubernetes's word, such as "list" or "create". A request for discovery is a "get" with no Resource.
	Verb, Resource, Name, Subresource string
}

func parseRequest(r *http.Request, body []byte) request {
	q := request{Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery, Body: string(body)}
	q.Upgrade = r.Header.Get("Upgrade")
	steps := strings.Split(strings.Replace(q.Path, "/api/", "/apis//", 1), "/")
	steps = steps[min(4, len(steps)):]
	if len(steps) > 2 && steps[0] == "namespaces" {
		steps = steps[2:]
	}
	steps = append(steps, "", "", "")
	q.Resource, q.Name, q.Subresource = steps[0], steps[1], steps[2]
	q.Verb = cmp.Or(map[string]string{"POST": "create", "PUT": "update"}[q.Method], strings.ToLower(q.Method))
	switch {
	case isWatch(q):
		q.Verb = "watch"
	case q.Verb == "get" && q.Resource != "" && q.Name == "":
		q.Verb = "list"
	}
	return q
}

func isDryRun(r request) bool { return strings.Contains(r.Query, "dryRun=All") }
func isReview(r request) bool { return r.Resource == "subjectaccessreviews" }
func isWrite(r request) bool  { return r.Method != "GET" && !isDryRun(r) && !isReview(r) }
func isWatch(r request) bool  { return strings.Contains(r.Query, "watch=true") }

// isNotForSuspensions leaves out the one list by which a run with changes looks for those.
func isNotForSuspensions(r request) bool { return !strings.Contains(r.Query, "suspended") }

func anyRequest(request) bool { return true }

func hasVerb(verb string) func(request) bool { return func(r request) bool { return r.Verb == verb } }

// writes returns the requests that could have changed something.
func writes(requests []request) []request { return filter(requests, isWrite) }

func verbs(requests []request) []string {
	all := []string{}
	for _, r := range requests {
		all = append(all, r.Verb)
	}
	return all
}

// A rule picks the fault for a request, or nil to forward it. Calls of a rule never overlap.
type rule func(request) fault

// A proxy stands on loopback in front of the API server. It records requests, and fails those that its rule picks.
type proxy struct {
	url    string
	server *httptest.Server

	mu               sync.Mutex
	rule             rule
	received, faulty []request
}

// newProxy starts one, which a call uses if it has the argument "host".
func (e *env) newProxy() *proxy {
	p := &proxy{}
	p.server = httptest.NewUnstartedServer(p)
	// Go's client would itself repeat a request that fails on a connection that it has used before.
	p.server.Config.SetKeepAlivesEnabled(false)
	p.server.Config.BaseContext = func(net.Listener) context.Context { return e.Context() }
	p.server.Start()
	p.url = p.server.URL
	e.Cleanup(p.server.Close)
	return p
}

// proxied returns an env whose calls go through a new proxy.
func (e *env) proxied() (*env, *proxy) {
	p := e.newProxy()
	return e.with(kw{"host": p.url}), p
}

// requests returns those that the minion makes during act, unless a call names a server or a kubeconfig itself.
func (e *env) requests(act func()) []request {
	p := e.newProxy()
	defer e.set("kubernetes.kubeconfig", e.set("kubernetes.kubeconfig", e.writeKubeconfig(M{"server": p.url}, M{})))
	act()
	return p.seen()
}

// killedAt runs act, and kills its job at the first request that matches: neither that one nor any later one
// reaches the server. It returns that request, or nil if none matched. act must use the env that it is given.
func (e *env) killedAt(matches func(request) bool, act func(*env)) *request {
	return e.killed(matches, func(kill fault) fault { return kill }, act)
}

// killedAfter is killedAt, but the server carries the request out. The job never hears of that.
func (e *env) killedAfter(matches func(request) bool, act func(*env)) *request {
	return e.killed(matches, lost, act)
}

func (e *env) killed(matches func(request) bool, when func(kill fault) fault, act func(*env)) (last *request) {
	doomed, p := e.proxied()
	ctx, cancel := context.WithCancel(e.ctx)
	defer cancel()
	doomed.ctx = ctx
	kill := after(cancel, status(http.StatusForbidden, "Forbidden", "the job was killed"))
	p.follow(func(r request) fault {
		switch {
		case last != nil:
			return kill
		case matches(r):
			last = &r
			return when(kill)
		}
		return nil
	})
	act(doomed)
	p.server.Close() // which waits for the writes that are under way
	return last
}

// nth matches the nth of the requests that match, counting from 1.
func nth(n int, matches func(request) bool) func(request) bool {
	return func(r request) bool {
		if !matches(r) {
			return false
		}
		n--
		return n == 0
	}
}

// follow starts a new record of requests, with a rule that may be nil.
func (p *proxy) follow(r rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rule, p.received, p.faulty = r, nil, nil
}

func (p *proxy) seen() []request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.received)
}

func (p *proxy) faulted() []request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.faulty)
}

func (p *proxy) writes() []request { return writes(p.seen()) }

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	p.faultFor(parseRequest(r, body))(w, r)
}

func (p *proxy) faultFor(r request) fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.received = append(p.received, r)
	if p.rule != nil {
		if f := p.rule(r); f != nil {
			p.faulty = append(p.faulty, r)
			return f
		}
	}
	return forward
}

// forward passes a request on to the API server. A write is completed even if the client has gone.
func forward(w http.ResponseWriter, r *http.Request) {
	if r.Method != "GET" && r.Header.Get("Upgrade") == "" {
		ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
		defer cancel()
		r = r.WithContext(ctx)
	}
	(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "https", cluster().address },
		Transport: cluster().transport,
	}).ServeHTTP(w, r)
}
