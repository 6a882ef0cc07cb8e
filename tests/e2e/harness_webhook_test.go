package e2e

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

// serveTLS starts a server with a certificate of the cluster's authority, and returns its URL.
func (e *env) serveTLS(ip string, handler http.HandlerFunc) string {
	listener, err := net.Listen("tcp", ip+":0")
	e.must(err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.TLS = &tls.Config{Certificates: []tls.Certificate{cluster().issue(ip)}}
	server.StartTLS()
	e.Cleanup(server.Close)
	return server.URL
}

// webhookAt returns a webhook configuration for the ConfigMaps and Secrets of the namespace.
func (e *env) webhookAt(url string) M {
	return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", e.ns, y(`
		webhooks:
		- name: test.example.com
		  admissionReviewVersions: [v1]
		  sideEffects: None
		  timeoutSeconds: 30
		  clientConfig: {url: %q, caBundle: %s}
		  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
		  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps, secrets]}]
		`, url, toBase64(cluster().caPEM), e.ns))
}

// unavailable, as a webhook's verdict, fails the call as it does while a webhook starts.
const unavailable = "unavailable"

// webhook has the cluster ask decide until the test ends, and returns the configuration.
// decide takes an AdmissionRequest, and returns why it is denied, or "". Its calls may overlap.
func (e *env) webhook(decide func(request M) (denial string)) M {
	e.Helper()
	var isCalled atomic.Bool
	url := e.serveTLS(cluster().hostAddress, func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		check(err)
		review, denial := fromJSON(body).(M), ""
		switch review.Text("request.name") {
		case "probe":
			isCalled.Store(true)
		case "kube-root-ca.crt": // which a controller adds to every namespace
		default:
			denial = decide(review.Map("request"))
		}
		if denial == unavailable {
			panic(http.ErrAbortHandler)
		}
		verdict := M{"uid": review.At("request.uid"), "allowed": denial == "", "status": M{"message": denial}}
		answer(200, "application/json", toJSON(review.With("request", omit).With("response", verdict)))(w, r)
	})
	configuration := e.webhookAt(url)
	// With this manager, a state can adopt it.
	e.api("POST", e.pathFor(configuration, "")+"?fieldManager=kubectl-client-side-apply", configuration)
	e.Cleanup(func() { e.tryAPI("DELETE", e.pathFor(configuration, e.ns), "", nil) })
	e.eventually("the webhook", func() bool { return e.isAdmitted(configMap("probe")) && isCalled.Load() })
	return configuration
}

// isAdmitted creates an object in a dry run.
func (e *env) isAdmitted(o M) bool {
	e.Helper()
	code, _ := e.tryAPI("POST", e.pathFor(o, "")+"?dryRun=All", "application/json", o)
	return code == http.StatusCreated
}
