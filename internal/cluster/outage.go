package cluster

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

// An Outage is a failure that says nothing of any object. Its text names the server, and a remedy.
type Outage struct {
	text  string
	cause error
	hope  hope
	// isUnreachable says that no connection came about.
	isUnreachable bool
	// isRefusal says that the answer may be about the object after all, and so stands if retries are in vain.
	isRefusal bool
	// mayHaveLanded says that the server may have carried the request out.
	mayHaveLanded bool
}

func (o *Outage) Error() string { return o.text }
func (o *Outage) Unwrap() error { return o.cause }

// A hope is what could end an outage.
type hope int

const (
	never hope = iota
	withTime
	afterRestart
	withNewToken
)

// IsOutage tells an error that would befall any request from one about an object.
func IsOutage(err error) bool {
	return errors.As(err, new(*Outage)) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Plain takes the request's URL off an error.
func Plain(err error) error {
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
	checkHealth  = "check the health of the API server, and of what stands before it"
	renew        = "renew or correct the token or client certificate"
)

func (p *progress) silence(server string, waited time.Duration) *Outage {
	o, seconds := &Outage{cause: context.DeadlineExceeded}, waited.Round(time.Second/10).Seconds()
	switch {
	case !p.hasCredentials.Load():
		o.text = fmt.Sprintf("the credential plugin for %s has not ended after %gs; run it by hand to see why", server, seconds)
	case !p.isConnected.Load():
		o.text, o.isUnreachable = fmt.Sprintf("cannot reach %s: no connection after %gs; %s", server, seconds, checkAddress), true
	default:
		o.text, o.mayHaveLanded = fmt.Sprintf("%s has not answered after %gs; %s", server, seconds, checkHealth), true
	}
	return o
}

// failure words an attempt that got no whole reply. It keeps no cause, as client-go would retry a reset once more.
func (p *progress) failure(server string, err error) *Outage {
	o := &Outage{}
	network, isNetwork := errors.AsType[*net.OpError](err)
	certificate, isDistrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch timeout, _ := errors.AsType[net.Error](err); {
	case !p.hasCredentials.Load():
		o.text = fmt.Sprintf("%s was not asked: %v; check the credentials", server, err)
	case errors.As(err, &x509.UnknownAuthorityError{}):
		o.text = fmt.Sprintf("%s has a certificate signed by an unknown authority; set ca_cert, or the kubeconfig's certificate-authority, to the cluster's CA", server)
	case isDistrusted:
		o.text = fmt.Sprintf("%s has a certificate that is not accepted: %v; check the address and the clock, or renew the certificate", server, certificate.Err)
	case isNetwork && network.Op == "remote error":
		o.text = fmt.Sprintf("%s has refused the connection: %v; %s", server, network.Err, renew)
	case p.isConnected.Load():
		o.text, o.hope, o.mayHaveLanded = fmt.Sprintf("the connection to %s was cut; %s", server, checkHealth), withTime, true
	case isNetwork && (network.Op == "dial" || network.Op == "proxyconnect"):
		o.text, o.hope, o.isUnreachable = fmt.Sprintf("cannot reach %s: %s; %s", server, dialFault(network), checkAddress), afterRestart, true
	case isNetwork || errors.Is(err, io.EOF) || timeout != nil && timeout.Timeout():
		o.text, o.hope, o.isUnreachable = fmt.Sprintf("cannot reach %s: the handshake has not ended; %s", server, checkAddress), withTime, true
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

// judge returns nil for an answer that callers can go by.
func judge(server string, request *http.Request, response *http.Response, body []byte) *Outage {
	code, path := response.StatusCode, request.URL.Path
	if code < http.StatusMultipleChoices {
		isObject := bytes.Contains(body, []byte(`"kind"`)) || strings.HasPrefix(response.Header.Get("Content-Type"), runtime.ContentTypeProtobuf)
		if isObject || strings.HasSuffix(path, "/log") || strings.HasSuffix(path, "/version") || strings.HasSuffix(path, "/healthz") {
			return nil
		}
		return stranger(server, response, body)
	}
	switch status := statusIn(body); {
	case strings.HasPrefix(response.Header.Get("Content-Type"), runtime.ContentTypeProtobuf) && !isPassing(code):
		return nil
	case code == http.StatusUnauthorized:
		text := fmt.Sprintf("%s does not accept the credentials, which are wrong or have expired (%s); %s", server, statusLine(code), renew)
		return &Outage{text: text, cause: apierrors.NewUnauthorized(""), hope: withNewToken}
	case status != nil:
		return judgeStatus(server, request, code, status.Message)
	case code == http.StatusNotFound || strings.HasSuffix(path, "/healthz"):
		return nil // the API server words these in plain text too; see isAbsent
	default:
		return stranger(server, response, body)
	}
}

func statusIn(body []byte) *metav1.Status {
	var status metav1.Status
	if json.Unmarshal(body, &status) != nil || status.Kind != "Status" {
		return nil
	}
	return &status
}

// lasting matches the faults of a request for which the server has no better code than 500, and no reason.
var lasting = regexp.MustCompile(`^failed to (create typed|create manager|convert|merge|prune)|merge key|^admission webhook ".*" denied`)

func judgeStatus(server string, request *http.Request, code int, message string) *Outage {
	isWebhook, isBudget := failedWebhook.MatchString(message), code == http.StatusTooManyRequests && strings.HasSuffix(request.URL.Path, "/eviction")
	if code == http.StatusConflict && request.Context().Value(doubtKey{}) == nil { // a library's write, which has no precondition
		return &Outage{text: server + " answered " + statusLine(code), hope: withTime, isRefusal: true}
	}
	if !isPassing(code) || isBudget || lasting.MatchString(message) || isWebhook && request.Context().Value(mindsWebhooks{}) != nil {
		return nil
	}
	return &Outage{
		text: fmt.Sprintf("%s answered %s: %s", server, statusLine(code), message), hope: withTime,
		isRefusal: code == http.StatusInternalServerError, mayHaveLanded: code != http.StatusTooManyRequests && !isWebhook,
	}
}

// stranger words an answer that is not an API server's, such as a load balancer's page.
func stranger(server string, response *http.Response, body []byte) *Outage {
	code := response.StatusCode
	o := &Outage{mayHaveLanded: code < http.StatusMultipleChoices || code >= http.StatusInternalServerError}
	if o.text = server + " answered " + statusLine(code); len(body) > 0 && strings.HasPrefix(http.DetectContentType(body), "text/plain") {
		line, _, _ := strings.Cut(strings.TrimSpace(string(body)), "\n")
		o.text += fmt.Sprintf(" (%.200s)", line)
	}
	if isPassing(code) {
		o.text, o.hope = o.text+"; "+checkHealth, withTime
	} else {
		o.text += ", but not as a Kubernetes API server; " + checkAddress
	}
	return o
}

func isPassing(code int) bool {
	return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError && code <= http.StatusGatewayTimeout
}

func statusLine(code int) string { return fmt.Sprintf("%d %s", code, http.StatusText(code)) }

var failedWebhook = regexp.MustCompile(`failed calling webhook "`)

// IsWebhookDown reports that the server could not call an admission webhook.
func IsWebhookDown(err error) bool {
	status, _ := Status(err)
	return failedWebhook.MatchString(status.Message)
}

type mindsWebhooks struct{}

// MindingWebhooks has requests with the returned context fail at once where IsWebhookDown,
// for a caller that may be about to start the webhook itself.
func MindingWebhooks(ctx context.Context) context.Context {
	return context.WithValue(ctx, mindsWebhooks{}, true)
}
