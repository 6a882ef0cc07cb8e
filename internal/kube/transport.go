package kube

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
)

const (
	// grace is the time that a request gets even after the deadline, so that a call can still record its failure.
	grace = 3 * time.Second
	// Once one request has used up its retries, the following states must not each wait as long. Until the server
	// answers again, these limit the retries, and the wait for a server that hangs.
	shortRetryTimeout, shortLimit = 2 * time.Second, 5 * time.Second
	firstPause                    = 50 * time.Millisecond
)

// A server is what a job knows of one address, however it connects.
type server struct {
	// discoveryCache has the []Resource of each apiVersion that was asked about.
	discoveryCache sync.Map
	hasConnected   atomic.Bool
	// clockOffset is how far the server's clock is ahead of ours. It may be up to a second too low.
	clockOffset atomic.Int64
}

// A connection is one way to reach a server. The calls of a job that have the same Settings share it.
type connection struct {
	*server
	config *rest.Config
	next   http.RoundTripper
	shared *sharedReads
	// root is the path of the server's address.
	root string
	// limit is the time for one request, with its retries.
	limit time.Duration

	// gaveUpOn is the outage that last outlasted its retries, or nil if the server has answered since.
	gaveUpOn atomic.Pointer[Outage]
	// sharedServed is the latest reply of Served in a run of WithSharedReads.
	sharedServed atomic.Pointer[sharedReply[served]]
}

// A transport sends all requests of one call, except exec. It limits their time, retries transient errors, and lets
// only the API server's own answers through.
type transport struct {
	*connection

	mu       sync.Mutex
	deadline time.Time
	// overdue fails all further requests, once one that started after the deadline has timed out.
	overdue *Outage
	// lastOutage is that of the latest attempt, or nil.
	lastOutage *Outage
}

// timeouts returns the time limit of a request that starts now, and for how much of that it is retried.
func (t *transport) timeouts() (limit, retryTimeout time.Duration, overdue *Outage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	limit = t.limit
	if !t.deadline.IsZero() {
		limit = min(limit, max(time.Until(t.deadline), grace))
	}
	gaveUpOn := t.gaveUpOn.Load()
	switch {
	case gaveUpOn == nil:
		return limit, limit * 9 / 10, t.overdue
	case gaveUpOn.isUnreachable || errors.Is(gaveUpOn, context.DeadlineExceeded):
		limit = min(limit, shortLimit)
	}
	return limit, min(limit*9/10, shortRetryTimeout), t.overdue
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.shared.admit(request); err != nil {
		return nil, err
	}
	limit, retryTimeout, overdue := t.timeouts()
	if overdue != nil {
		return nil, overdue
	}
	if err := request.Context().Err(); err != nil { // which says nothing of the server
		return nil, err
	}
	ctx, end := context.WithCancelCause(request.Context())
	defer time.AfterFunc(limit, func() { end(context.DeadlineExceeded) }).Stop()
	started := time.Now()
	response, outage := t.sendWithRetries(ctx, request, retryTimeout)
	if outage == nil && isStream(request) {
		response.Body = stream{response.Body, end}
		return response, nil
	}
	end(nil)
	switch {
	case isCancelled(request):
		return nil, request.Context().Err()
	case outage != nil:
		t.giveUp(outage, started, limit)
		return nil, outage
	}
	return response, nil
}

func (t *transport) sendWithRetries(
	ctx context.Context, request *http.Request, retryTimeout time.Duration,
) (response *http.Response, outage *Outage) {
	for backoff, isFirst := NewBackoff(firstPause), true; ; isFirst = false {
		answer, fault := t.attempt(ctx, request)
		isRepeatable := recordAttempt(request, fault)
		if outage != nil && fault != nil && ctx.Err() != nil {
			return response, outage // the earlier outage says more than a timeout would
		}
		response, outage = answer, fault
		if !isCancelled(request) {
			t.record(response, outage)
		}
		if outage == nil || !isRepeatable || !t.isRetriable(outage, isFirst) {
			return response, outage
		}
		backoff.AtLeast(retryAfter(response))
		if !backoff.Retry(ctx, retryTimeout) {
			return response, outage
		}
	}
}

func (t *transport) isRetriable(outage *Outage, isFirst bool) bool {
	switch outage.retry {
	case retryIfOnceConnected: // otherwise the address is more likely wrong
		return t.hasConnected.Load()
	case retryWithNewToken: // client-go has just asked the credential plugin again
		return isFirst && t.config.ExecProvider != nil
	default:
		return outage.retry == retryAlways
	}
}

func retryAfter(response *http.Response) time.Duration {
	if response == nil {
		return 0
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // the API server never gives a date
	return time.Duration(seconds) * time.Second
}

// attempt sends a request once. It reads the whole reply, unless that is a stream, so that a cut one can be retried.
func (t *transport) attempt(ctx context.Context, request *http.Request) (*http.Response, *Outage) {
	var got progress
	sent := request.Clone(httptrace.WithClientTrace(ctx, got.trace()))
	if request.GetBody != nil {
		sent.Body, _ = request.GetBody() // it is in memory
	}
	started := time.Now()
	response, err := await(t.next, sent)
	if err == nil && isStream(request) && response.StatusCode == http.StatusOK {
		return response, nil
	}
	var body []byte
	if err == nil {
		body, err = io.ReadAll(response.Body)
		_ = response.Body.Close() // it is only read
		response.Body = io.NopCloser(bytes.NewReader(body))
	}
	switch {
	case err == nil:
		return response, t.checkResponse(request, response, body)
	case ctx.Err() != nil:
		return nil, got.timedOut(t.config.Host, t.config.ExecProvider != nil, time.Since(started))
	default:
		return nil, got.failure(t.config.Host, err)
	}
}

// await is a RoundTrip that returns when the request's context ends, which credential plugins and upgrades ignore.
func await(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	var response *http.Response
	done := make(chan error, 1)
	go func() {
		var err error
		response, err = next.RoundTrip(request) //nolint:bodyclose // the caller does, or the context's end
		done <- err
	}()
	select {
	case err := <-done:
		return response, err
	case <-request.Context().Done():
		return nil, context.Cause(request.Context())
	}
}

func (t *transport) record(response *http.Response, outage *Outage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastOutage = outage
	if outage == nil {
		t.gaveUpOn.Store(nil)
		if now, err := http.ParseTime(response.Header.Get("Date")); err == nil {
			t.clockOffset.Store(int64(time.Until(now)))
		}
	}
	if outage == nil || !outage.isUnreachable {
		t.hasConnected.Store(true)
	}
}

func (t *transport) giveUp(outage *Outage, started time.Time, limit time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.gaveUpOn.Store(outage)
	// The caller's own deadline may have cut the request short, even though the server is healthy.
	hasTimedOut := errors.Is(outage, context.DeadlineExceeded) && time.Since(started) > limit*9/10
	if hasTimedOut && !t.deadline.IsZero() && started.After(t.deadline) {
		t.overdue = outage
	}
}

// isCancelled reports that the caller has cancelled the request, which says nothing of the server.
func isCancelled(request *http.Request) bool {
	return errors.Is(request.Context().Err(), context.Canceled)
}

func isStream(request *http.Request) bool {
	query := request.URL.Query()
	return query.Get("watch") == "true" || query.Get("follow") == "true"
}

// A stream ends its request's context when it is closed.
type stream struct {
	io.ReadCloser
	end context.CancelCauseFunc
}

func (s stream) Close() error {
	defer s.end(nil)
	return s.ReadCloser.Close()
}
