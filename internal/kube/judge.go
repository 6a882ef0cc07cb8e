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

// judge returns nil for an answer that callers can go by.
func (l *link) judge(request *http.Request, response *http.Response, body []byte) *Outage {
	server, code, path := l.config.Host, response.StatusCode, strings.TrimPrefix(request.URL.Path, l.root)
	is := func(contentType string) bool {
		return strings.HasPrefix(response.Header.Get("Content-Type"), contentType)
	}
	switch {
	case path == "/healthz", is(runtime.ContentTypeProtobuf) && !isPassing(code) && code != http.StatusUnauthorized:
		return nil
	case code >= http.StatusMultipleChoices:
	case bytes.Contains(body, []byte(`"kind"`)), path == "/version", logPath.MatchString(path) && !is("text/html"):
		return nil
	default:
		return stranger(server, response, body)
	}
	switch status := statusIn(body); {
	case code == http.StatusUnauthorized:
		text := fmt.Sprintf("%s does not accept the credentials, which are wrong or have expired (%s); %s", server, statusLine(code), renew)
		return &Outage{text: text, cause: apierrors.NewUnauthorized(""), hope: withNewToken}
	case status == nil && code == http.StatusNotFound:
		return nil // the API server gives such pages too; see reword
	case status == nil:
		return stranger(server, response, body)
	case code == http.StatusTooManyRequests && evictionPath.MatchString(path):
		return nil // a disruption budget's verdict
	default:
		return judgeStatus(request.Context(), server, code, status)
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
var lasting = regexp.MustCompile(`^failed to (create typed|create manager|convert|merge|prune)|^admission webhook ".*" denied|` +
	`merge key|patch type|request is too large|ResourceExhausted`)

func judgeStatus(ctx context.Context, server string, code int, status *metav1.Status) *Outage {
	o := &Outage{text: fmt.Sprintf("%s answered %s: %s", server, statusLine(code), status.Message), cause: &apierrors.StatusError{ErrStatus: *status}, hope: withTime}
	switch {
	case IsWebhookDown(o):
		if ctx.Value(mindsWebhooks{}) != nil {
			return nil
		}
	case code == http.StatusConflict && ctx.Value(doubtKey{}) == nil: // a library's write, which has no precondition
	case !isPassing(code) || lasting.MatchString(status.Message):
		return nil
	default:
		o.text, o.mayHaveLanded = o.text+"; "+checkHealth, code != http.StatusTooManyRequests
	}
	return o
}

var shortText = regexp.MustCompile(`^\w[ -~]{0,199}\s*$`)

// stranger words an answer that is not an API server's, such as a load balancer's page.
func stranger(server string, response *http.Response, body []byte) *Outage {
	code := response.StatusCode
	o := &Outage{mayHaveLanded: code < http.StatusMultipleChoices || code >= http.StatusInternalServerError}
	// A long text is left out, since a secret that was cut short could not be hidden.
	if o.text = server + " answered " + statusLine(code); shortText.Match(body) {
		o.text += fmt.Sprintf(" (%s)", bytes.TrimSpace(body))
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

// IsWebhookDown reports that the server could not call an admission webhook.
func IsWebhookDown(err error) bool {
	status, _ := Status(err)
	return strings.Contains(status.Message, `failed calling webhook "`)
}

type mindsWebhooks struct{}

// WithoutWebhookRetries has requests with the returned context fail at once where IsWebhookDown,
// for a caller that may be about to start the webhook itself.
func WithoutWebhookRetries(ctx context.Context) context.Context {
	return context.WithValue(ctx, mindsWebhooks{}, true)
}
