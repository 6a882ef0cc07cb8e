package cluster

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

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
	c, err := new(Pool).Connect(Settings{Host: server.URL, RequestTimeout: time.Minute})
	testkit.Must(t, err)
	patience := c.Patience()

	if err := c.Ping(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	if c.Trouble() != nil || c.Patience() != patience {
		t.Errorf("the server is blamed (%v), and has %v of %v left", c.Trouble(), c.Patience(), patience)
	}
}
