package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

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
		return checkStatus(request.Context(), server, code, status)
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
	`^admission webhook ".*" denied|merge key|patch type|request is too large|ResourceExhausted`)

func checkStatus(ctx context.Context, server string, code int, status *metav1.Status) *Outage {
	o := &Outage{cause: &apierrors.StatusError{ErrStatus: *status}, retry: retryAlways}
	o.text = fmt.Sprintf("%s answered %s: %s", server, statusLine(code), status.Message)
	switch {
	case IsWebhookDown(o):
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
	return code == http.StatusTooManyRequests ||
		code >= http.StatusInternalServerError && code <= http.StatusGatewayTimeout
}

func statusLine(code int) string { return fmt.Sprintf("%d %s", code, http.StatusText(code)) }

// IsWebhookDown reports that the server could not call an admission webhook.
func IsWebhookDown(err error) bool {
	status, _ := Status(err)
	return strings.Contains(status.Message, `failed calling webhook "`)
}

type noWebhookRetriesKey struct{}

// WithoutWebhookRetries returns a context whose requests fail at once if IsWebhookDown. It is for a caller that may be
// about to start the webhook itself.
func WithoutWebhookRetries(ctx context.Context) context.Context {
	return context.WithValue(ctx, noWebhookRetriesKey{}, true)
}
