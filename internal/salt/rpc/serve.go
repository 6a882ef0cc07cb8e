package rpc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"
)

// grace is how long cancelled calls get to tidy up once the shim has gone.
const grace = 2 * time.Second

// A Handler runs one call. An error that is no *Failure is reported as one of
// kind EXECUTION.
type Handler func(ctx context.Context, call *Call, ask Asker) (*Result, error)

// An Asker sends a callback to the shim and returns the value that answers it.
// It is safe for concurrent use; the callbacks of a call take turns.
type Asker func(callback *Callback) ([]byte, error)

// Serve greets the shim and runs its calls until in ends, which cancels those
// still running. Calls overlap when a template that the shim renders for one
// of them makes another.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string, handle Handler) error {
	s := &server{out: out, handle: handle, calls: map[uint64]*exchange{}}
	ctx, cancel := context.WithCancel(ctx)
	defer s.drain()
	defer cancel()

	s.send(&Frame{Body: &Frame_Hello{&Hello{Version: version}}})
	frames := bufio.NewReader(in)
	for {
		frame, err := ReadFrame(frames)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		s.route(ctx, frame)
	}
}

type server struct {
	handle  Handler
	running sync.WaitGroup

	sending sync.Mutex
	out     io.Writer

	mu    sync.Mutex
	calls map[uint64]*exchange
}

// An exchange is a call in progress.
type exchange struct {
	cancel  context.CancelFunc
	asking  sync.Mutex
	answers chan *Frame
}

func (s *server) route(ctx context.Context, frame *Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	x, open := s.calls[frame.GetId()]
	switch {
	case frame.GetCall() != nil:
		ctx, cancel := context.WithCancel(ctx)
		x := &exchange{cancel: cancel, answers: make(chan *Frame, 1)}
		s.calls[frame.GetId()] = x
		s.running.Go(func() { s.run(ctx, frame.GetId(), frame.GetCall(), x) })
	case !open: // the call ended while this frame was on its way
	case frame.GetCancel() != nil:
		x.cancel()
	default:
		select {
		case x.answers <- frame:
		default: // an answer that nobody asked for must not block the wire
		}
	}
}

func (s *server) run(ctx context.Context, id uint64, call *Call, x *exchange) {
	defer x.cancel()
	result, err := s.handle(ctx, call, func(callback *Callback) ([]byte, error) {
		return s.ask(ctx, id, callback, x)
	})
	reply := &Frame{Id: id, Body: &Frame_Result{result}}
	if err != nil {
		failure := &Failure{Message: err.Error()}
		errors.As(err, &failure)
		// Protobuf refuses a string that is not UTF-8, and a server's reply may be anything.
		failure.Message = strings.ToValidUTF8(failure.GetMessage(), "\uFFFD")
		reply.Body = &Frame_Failure{failure}
	}
	s.mu.Lock()
	delete(s.calls, id)
	s.mu.Unlock()
	s.send(reply)
}

func (s *server) ask(ctx context.Context, id uint64, callback *Callback, x *exchange) ([]byte, error) {
	x.asking.Lock()
	defer x.asking.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.send(&Frame{Id: id, Body: &Frame_Callback{callback}})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case answer := <-x.answers:
		if failure := answer.GetFailure(); failure != nil {
			return nil, errors.New(failure.GetMessage())
		}
		return answer.GetResult().GetValue(), nil
	}
}

func (s *server) send(frame *Frame) {
	s.sending.Lock()
	defer s.sending.Unlock()
	// A write fails only when the shim has gone, which the next read reports.
	_ = WriteFrame(s.out, frame)
}

func (s *server) drain() {
	done := make(chan struct{})
	go func() {
		s.running.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(grace):
	}
}
