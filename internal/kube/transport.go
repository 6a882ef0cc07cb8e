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
	// grace is what a request gets however late it is, so that a call can still record its failure.
	grace = 3 * time.Second
	// Once retries have been in vain, a run of many states must not wait as long
	// for each: until the server answers again, these bound the retries, and the
	// wait for a server that was silent.
	shortPatience, shortLimit = 2 * time.Second, 5 * time.Second
	firstPause                = 50 * time.Millisecond
)

// A server is what a job knows of one address, however it connects.
type server struct {
	catalogue    catalogue
	hasConnected atomic.Bool
	// lead is how far its clock is ahead, less up to a second.
	lead atomic.Int64
}

// A link is what the calls of a job share of one way to a server.
type link struct {
	*server
	config *rest.Config
	next   http.RoundTripper
	// root is the path of the server's address.
	root string
	// limit is the time for one request, with its retries.
	limit time.Duration

	// defeat is the outage that was last given up on, unless the server has answered since.
	defeat atomic.Pointer[Outage]
}

// A transport carries all requests of one call, but for exec. It bounds their
// time, retries what may pass, and lets only the API server's own answers through.
type transport struct {
	*link

	mu       sync.Mutex
	deadline time.Time
	// overdue fails all further requests, once one has used up its grace in silence.
	overdue *Outage
	// trouble is that of the latest attempt, or nil.
	trouble *Outage
}

// allowance returns the time for a request that starts now, and for how much of that it is retried.
func (t *transport) allowance() (limit, patience time.Duration, overdue *Outage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if limit = t.limit; !t.deadline.IsZero() {
		limit = min(limit, max(time.Until(t.deadline), grace))
	}
	defeat := t.defeat.Load()
	switch {
	case defeat == nil:
		return limit, limit * 9 / 10, t.overdue
	case defeat.isUnreachable || errors.Is(defeat, context.DeadlineExceeded):
		limit = min(limit, shortLimit)
	}
	return limit, min(limit*9/10, shortPatience), t.overdue
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	limit, patience, overdue := t.allowance()
	if overdue != nil {
		return nil, overdue
	}
	if err := request.Context().Err(); err != nil { // which says nothing of the server
		return nil, err
	}
	ctx, end := context.WithCancelCause(request.Context())
	defer time.AfterFunc(limit, func() { end(context.DeadlineExceeded) }).Stop()
	started := time.Now()
	response, outage := t.persist(ctx, request, patience)
	switch {
	case outage == nil && isStream(request):
		response.Body = stream{response.Body, end}
		return response, nil
	case isCancelled(request):
		end(nil)
		return nil, request.Context().Err()
	}
	if end(nil); outage == nil {
		return response, nil
	}
	t.giveUp(outage, started, limit)
	return nil, outage
}

func (t *transport) persist(ctx context.Context, request *http.Request, patience time.Duration) (response *http.Response, outage *Outage) {
	for pace, isFirst := NewBackoff(firstPause), true; ; isFirst = false {
		answer, fault := t.attempt(ctx, request)
		isRepeatable := noteAttempt(request, fault)
		if outage != nil && fault != nil && ctx.Err() != nil {
			return response, outage // which says more than that time ran out
		}
		if response, outage = answer, fault; !isCancelled(request) {
			t.note(response, outage)
		}
		if outage == nil || !isRepeatable || !t.mayPass(outage, isFirst) {
			return response, outage
		}
		if pace.AtLeast(retryAfter(response)); !pace.Allows(ctx, patience) || pace.Wait(ctx) != nil {
			return response, outage
		}
	}
}

func (t *transport) mayPass(outage *Outage, isFirst bool) bool {
	switch outage.hope {
	case afterRestart: // otherwise the address is more likely wrong
		return t.hasConnected.Load()
	case withNewToken: // which client-go has just had from the plugin
		return isFirst && t.config.ExecProvider != nil
	default:
		return outage.hope == withTime
	}
}

func retryAfter(response *http.Response) time.Duration {
	if response == nil {
		return 0
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // the API server never gives a date
	return time.Duration(seconds) * time.Second
}

// attempt reads the whole of a reply that is no stream, so that one which is cut off can be retried.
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
		return response, t.judge(request, response, body)
	case ctx.Err() != nil:
		return nil, got.silence(t.config.Host, t.config.ExecProvider != nil, time.Since(started))
	default:
		return nil, got.failure(t.config.Host, err)
	}
}

// await returns when the request's context ends, which neither a credential plugin nor an upgrade heeds.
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

func (t *transport) note(response *http.Response, outage *Outage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.trouble = outage; outage == nil {
		t.defeat.Store(nil)
		if now, err := http.ParseTime(response.Header.Get("Date")); err == nil {
			t.lead.Store(int64(time.Until(now)))
		}
	}
	if outage == nil || !outage.isUnreachable {
		t.hasConnected.Store(true)
	}
}

func (t *transport) giveUp(outage *Outage, started time.Time, limit time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.defeat.Store(outage)
	// The caller's own deadline may have cut the request short, however well the server is.
	hadItsTime := errors.Is(outage, context.DeadlineExceeded) && time.Since(started) > limit*9/10
	if hadItsTime && !t.deadline.IsZero() && started.After(t.deadline) {
		t.overdue = outage
	}
}

// isCancelled reports that the caller has lost interest, which says nothing of the server.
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
