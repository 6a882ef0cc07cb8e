package e2e

import (
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"sync"
	"time"
)

var (
	startShared     sync.Once
	sharedNamespace string
)

// withPodX returns an env in a namespace that tests share, in which the Pod x runs.
func (e *env) withPodX() *env {
	e.Helper()
	e.needsNode()
	startShared.Do(func() {
		sharedNamespace = e.newNamespace()
		e.in(sharedNamespace).create(pod("x", M{"activeDeadlineSeconds": 1800}))
	})
	shared := e.in(sharedNamespace)
	e.eventually("the Pod x", func() bool { return hasCondition(shared.live("pod", "x"), "Ready") })
	return shared
}

// newFakeNode makes a Node that has no kubelet. Its taint keeps the DaemonSets of other tests away.
func (e *env) newFakeNode(name string, metadata M) {
	e.Helper()
	taints := y("taints: [{key: example.com/fake, effect: NoSchedule}]")
	e.create(object("v1", "Node", name, M{"metadata": metadata, "spec": taints}))
	e.Cleanup(func() { e.startDeleting("node", name) })
}

// A record is a list to which several goroutines add.
type record[T any] struct {
	mu    sync.Mutex
	items []T
}

// add returns the new length.
func (r *record[T]) add(item T) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.items = append(r.items, item)
	return len(r.items)
}

func (r *record[T]) all() []T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return append([]T{}, r.items...)
}

// tunnel starts an HTTP proxy to the cluster, which cuts a tunnel that has been idle for a while.
// It returns its URL, and the headers of each request for a tunnel.
func (e *env) tunnel(idle time.Duration) (string, *record[http.Header]) {
	seen := &record[http.Header]{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.equal(L{r.Method, r.Host}, L{"CONNECT", cluster().address})
		seen.add(r.Header)
		server, err := net.Dial("tcp", cluster().address)
		e.must(err)
		client := hijack(w)
		_, _ = client.Write([]byte("HTTP/1.1 200 OK\r\n\r\n"))
		splice(client, server, idle)
	}))
	e.Cleanup(server.Close)
	return server.URL, seen
}

// silentServer returns the URL of a server that accepts connections, and never answers.
func (e *env) silentServer() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	e.must(err)
	e.Cleanup(func() { _ = listener.Close() })
	return "http://" + listener.Addr().String()
}

// onceWatching returns an env whose calls go through a proxy, which runs act when a call has opened a watch.
// The test fails unless that happens.
func (e *env) onceWatching(act func()) *env {
	watching, p := e.proxied()
	e.meanwhile(func() {
		e.eventually("a watch", func() bool { return slices.ContainsFunc(p.seen(), isWatch) })
		act()
	})
	return watching
}

// resources returns the resource of each request.
func resources(requests []request) []string {
	all := []string{}
	for _, r := range requests {
		all = append(all, r.Resource)
	}
	return all
}

// noWrites asserts that the minion writes nothing during act.
func (e *env) noWrites(act func()) {
	e.Helper()
	requests := e.requests(act)
	e.that(len(requests) > 0, "no request went through the proxy")
	e.empty(writes(requests))
}

// only returns the one value of a map.
func (e *env) only(m M) any {
	e.Helper()
	e.length(m, 1)
	return m[m.Keys()[0]]
}

// caseName returns the name of the subtest, in which a space has become an underscore.
func (e *env) caseName() string { return path.Base(e.Name()) }
