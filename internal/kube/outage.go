package kube

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var (
	logPath      = regexp.MustCompile(`^/api/v1/namespaces/[^/]+/pods/[^/]+/log$`)
	evictionPath = regexp.MustCompile(`^/api/v1/namespaces/[^/]+/pods/[^/]+/eviction$`)
)

// checkResponse returns nil for a response that callers can rely on: a result, or a refusal by the API server itself.
func (conn *connection) checkResponse(request *http.Request, response *http.Response, body []byte) *Outage {
	server, code, path := conn.config.Host, response.StatusCode, strings.TrimPrefix(request.URL.Path, conn.root)
	is := func(contentType string) bool {
		return strings.HasPrefix(response.Header.Get("Content-Type"), contentType)
	}
	switch {
	case path == "/healthz", is(runtime.ContentTypeProtobuf) && !isTransient(code) && code != http.StatusUnauthorized:
		return nil
	case code >= http.StatusMultipleChoices:
	case bytes.Contains(body, []byte(`"kind"`)), path == "/version", logPath.MatchString(path) && !is("text/html"):
		return nil
	default:
		return foreignResponse(server, response, body)
	}
	switch status := statusIn(body); {
	case code == http.StatusUnauthorized:
		text := fmt.Sprintf("%s does not accept the credentials, which are wrong or have expired (%s); %s",
			server, statusLine(code), renew)
		return &Outage{text: text, cause: apierrors.NewUnauthorized(""), retry: retryWithNewToken}
	case status == nil && code == http.StatusNotFound:
		return nil // the API server gives such pages too; see reword
	case status == nil:
		return foreignResponse(server, response, body)
	case code == http.StatusTooManyRequests && evictionPath.MatchString(path):
		return nil // a disruption budget forbids the eviction
	default:
		return checkStatus(request, server, code, status)
	}
}

func statusIn(body []byte) *metav1.Status {
	var status metav1.Status
	if json.Unmarshal(body, &status) != nil || status.Kind != "Status" {
		return nil
	}
	return &status
}

// permanentError matches the mistakes in a request that the server reports as a plain 500, with no reason.
var permanentError = regexp.MustCompile(`^failed to (create typed|create manager|convert|merge|prune)|` +
	`^request to convert CR|^admission webhook ".*" denied|merge key|patch type|request is too large|ResourceExhausted`)

func checkStatus(request *http.Request, server string, code int, status *metav1.Status) *Outage {
	ctx := request.Context()
	o := &Outage{cause: &apierrors.StatusError{ErrStatus: *status}, retry: retryAlways}
	o.text = fmt.Sprintf("%s answered %s: %s", server, statusLine(code), status.Message)
	switch {
	case IsWebhookDown(o) || request.Method == http.MethodGet && isStorageDown(o):
		if ctx.Value(noWebhookRetriesKey{}) != nil {
			return nil
		}
	case code == http.StatusConflict && ctx.Value(attemptsKey{}) == nil: // a library's write, which has no precondition
	case !isTransient(code) || permanentError.MatchString(status.Message):
		return nil
	default:
		o.text, o.mayHaveSucceeded = o.text+"; "+checkHealth, code != http.StatusTooManyRequests
	}
	return o
}

var shortText = regexp.MustCompile(`^\w[ -~]{0,199}\s*$`)

// foreignResponse describes a response that is not an API server's, such as a load balancer's page.
func foreignResponse(server string, response *http.Response, body []byte) *Outage {
	code := response.StatusCode
	o := &Outage{mayHaveSucceeded: code < http.StatusMultipleChoices || code >= http.StatusInternalServerError}
	// A long text is left out, since a secret that was cut short could not be hidden.
	o.text = server + " answered " + statusLine(code)
	if shortText.Match(body) {
		o.text += fmt.Sprintf(" (%s)", bytes.TrimSpace(body))
	}
	if isTransient(code) {
		o.text, o.retry = o.text+"; "+checkHealth, retryAlways
	} else {
		o.text += ", but not as a Kubernetes API server; " + checkAddress
	}
	return o
}

func isTransient(code int) bool {
	return code == http.StatusTooManyRequests || code >= 500 && code <= 504
}

func statusLine(code int) string { return fmt.Sprintf("%d %s", code, http.StatusText(code)) }

// IsWebhookDown reports that the server could not call an admission webhook.
func IsWebhookDown(err error) bool {
	status, _ := Status(err)
	return strings.Contains(status.Message, `failed calling webhook "`)
}

// IsThatWebhookDown is IsWebhookDown for the one with a name.
func IsThatWebhookDown(err error, name string) bool {
	status, _ := Status(err)
	return strings.Contains(status.Message, `failed calling webhook "`+name+`"`)
}

// isStorageDown reports that the server cannot read one kind. While a conversion webhook is down, it says
// either that, or that it is still filling its cache.
func isStorageDown(err error) bool {
	status, _ := Status(err)
	return strings.Contains(status.Message, "conversion webhook for ") ||
		strings.HasPrefix(status.Message, "storage is (re)initializing")
}

type noWebhookRetriesKey struct{}

// WithoutWebhookRetries returns a context whose requests fail at once if IsWebhookDown. It is for a caller that may be
// about to start the webhook itself.
func WithoutWebhookRetries(ctx context.Context) context.Context {
	return context.WithValue(ctx, noWebhookRetriesKey{}, true)
}

// An Outage is a failure of the connection or the server, not of one object. Its text names the server and a remedy.
type Outage struct {
	text  string
	cause error
	retry retryPolicy
	// isUnreachable says that no connection was made.
	isUnreachable bool
	// mayHaveSucceeded says that the server may have executed the request.
	mayHaveSucceeded bool
}

func (o *Outage) Error() string { return o.text }
func (o *Outage) Unwrap() error { return o.cause }

// A retryPolicy says when a request is retried after an outage.
type retryPolicy int

const (
	retryNever retryPolicy = iota
	retryAlways
	retryIfOnceConnected
	retryWithNewToken
)

// IsOutage reports whether any request would have had this error, whatever its object.
func IsOutage(err error) bool {
	return errors.As(err, new(*Outage)) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// WithoutURL takes the request's URL off an error.
func WithoutURL(err error) error {
	if failed, is := errors.AsType[*url.Error](err); is {
		return failed.Err
	}
	return err
}

// progress is how far an attempt has got.
type progress struct{ hasCredentials, isConnected atomic.Bool }

func (p *progress) trace() *httptrace.ClientTrace {
	return &httptrace.ClientTrace{
		GetConn: func(string) { p.hasCredentials.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { p.isConnected.Store(true) },
	}
}

const (
	checkAddress = "check the address, the network and any proxy"
	checkHealth  = "check the health of the API server, and of any proxy in front of it"
	renew        = "renew or correct the token or client certificate"
)

// timedOut describes an attempt that ran out of time.
func (p *progress) timedOut(server string, hasPlugin bool, waited time.Duration) *Outage {
	o, seconds := &Outage{cause: context.DeadlineExceeded}, waited.Round(time.Second/10).Seconds()
	switch {
	case hasPlugin && !p.hasCredentials.Load():
		o.text = fmt.Sprintf("the credential plugin for %s has not ended after %gs; run it by hand to see why",
			server, seconds)
	case !p.isConnected.Load():
		o.isUnreachable = true
		o.text = fmt.Sprintf("cannot reach %s: no connection after %gs; %s", server, seconds, checkAddress)
	default:
		o.mayHaveSucceeded = true
		o.text = fmt.Sprintf("%s has not answered after %gs; %s", server, seconds, checkHealth)
	}
	return o
}

// failure describes an attempt that got no whole reply. It keeps no cause, or client-go would retry a reset itself.
func (p *progress) failure(server string, err error) *Outage {
	o := &Outage{}
	network, isNetwork := errors.AsType[*net.OpError](err)
	certificate, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch timeout, _ := errors.AsType[net.Error](err); {
	case !p.hasCredentials.Load():
		o.text = fmt.Sprintf("%s was not asked: %v; check the credentials", server, err)
	case errors.As(err, &x509.UnknownAuthorityError{}):
		o.text = server + " has a certificate signed by an unknown authority; " +
			"set ca_cert, or the kubeconfig's certificate-authority, to the cluster's CA"
	case isUntrusted:
		o.text = fmt.Sprintf("%s has a certificate that is not accepted: %v; "+
			"check the address and the clock, or renew the certificate", server, certificate.Err)
	case isNetwork && network.Op == "remote error":
		o.text = fmt.Sprintf("%s has refused the connection: %v; %s", server, network.Err, renew)
	case p.isConnected.Load():
		o.retry, o.mayHaveSucceeded = retryAlways, true
		o.text = fmt.Sprintf("the connection to %s was cut; %s", server, checkHealth)
	case isNetwork && (network.Op == "dial" || network.Op == "proxyconnect"):
		o.retry, o.isUnreachable = retryIfOnceConnected, true
		o.text = fmt.Sprintf("cannot reach %s: %s; %s", server, dialFault(network), checkAddress)
	case isNetwork || errors.Is(err, io.EOF) || timeout != nil && timeout.Timeout():
		o.retry, o.isUnreachable = retryAlways, true
		o.text = fmt.Sprintf("cannot reach %s: the handshake has not ended; %s", server, checkAddress)
	default:
		o.text = fmt.Sprintf("cannot talk to %s: %v; %s", server, err, checkAddress)
	}
	return o
}

func dialFault(err *net.OpError) string {
	cause := err.Error()[strings.LastIndex(err.Error(), ": ")+len(": "):]
	if err.Op == "proxyconnect" {
		return cause + " at the proxy"
	}
	return cause
}
