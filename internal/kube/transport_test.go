package kube

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

// A group of requests is cancelled with the error of the one that failed.
func TestACancelledRequestSaysNothingOfTheServer(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		cancel(errors.New("another request has failed"))
		<-request.Context().Done()
	}))
	defer server.Close()
	c, err := new(Pool).Connect(Settings{Host: server.URL, RequestTimeout: time.Minute}, &redact.Secrets{})
	testkit.Must(t, err)
	retryTimeout := c.RetryTimeout()

	if err := c.Ping(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	if c.LastOutage() != nil || c.RetryTimeout() != retryTimeout {
		t.Errorf("the server is blamed (%v), and has %v of %v left", c.LastOutage(), c.RetryTimeout(), retryTimeout)
	}
}

// A call's timeout may pass amid its writes, and it has then still to record that, and to roll back.
func TestALateRequestThatIsCutShortDoesNotEndTheCall(t *testing.T) {
	var isSilent atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if isSilent.Swap(false) {
			<-request.Context().Done()
		}
		_, _ = io.WriteString(w, `{"kind": "APIVersions", "versions": ["v1"]}`)
	}))
	defer server.Close()
	c, err := new(Pool).Connect(Settings{Host: server.URL, RequestTimeout: time.Minute}, &redact.Secrets{})
	testkit.Must(t, err)
	c.SetDeadline(time.Now())

	isSilent.Store(true)
	short, cancel := context.WithTimeout(t.Context(), grace/10)
	defer cancel()
	if err := c.Ping(short); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a timeout", err)
	}
	isSilent.Store(false)
	testkit.Must(t, c.Ping(t.Context()))

	isSilent.Store(true)
	if first, second := c.Ping(t.Context()), c.Ping(t.Context()); first == nil || second == nil {
		t.Errorf("got %v and %v, want a request that is silent for all its grace to end the call", first, second)
	}
}
