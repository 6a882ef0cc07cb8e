package rpc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

// A shim is the other end of a running Serve.
type shim struct {
	t     *testing.T
	in    io.Reader
	out   io.WriteCloser
	ended chan error
}

func serve(t *testing.T, handle Handler) *shim {
	bridgeIn, out := io.Pipe()
	in, bridgeOut := io.Pipe()
	s := &shim{t, in, out, make(chan error, 1)}
	go func() { s.ended <- Serve(t.Context(), bridgeIn, bridgeOut, "1.2.3", handle) }()
	t.Cleanup(func() { _, _ = out.Close(), in.Close() })
	if got := s.receive().GetHello().GetVersion(); got != "1.2.3" {
		t.Fatalf("the greeting has version %q", got)
	}
	return s
}

func (s *shim) send(id uint64, body isFrame_Body) {
	if err := WriteFrame(s.out, &Frame{Id: id, Body: body}); err != nil {
		s.t.Fatal(err)
	}
}

func (s *shim) receive() *Frame {
	frame, err := ReadFrame(s.in)
	if err != nil {
		s.t.Fatal(err)
	}
	return frame
}

func call(function string) isFrame_Body { return &Frame_Call{&Call{Function: function}} }

// relay returns the answer to a callback that is named after the function.
func relay(_ context.Context, call *Call, ask Asker) (*Result, error) {
	value, err := ask(&Callback{Name: call.GetFunction()})
	return &Result{Value: value}, err
}

func TestCallMayArriveWhileAnotherAwaitsItsCallback(t *testing.T) {
	s := serve(t, relay)
	for id, name := range []string{"outer", "inner"} {
		s.send(uint64(id), call(name))
		if got := s.receive(); got.GetId() != uint64(id) || got.GetCallback().GetName() != name {
			t.Fatalf("got %v, want the callback of %s", got, name)
		}
	}
	s.send(1, &Frame_Result{&Result{Value: []byte("rendered")}})
	if got := s.receive(); got.GetId() != 1 || string(got.GetResult().GetValue()) != "rendered" {
		t.Errorf("the inner call gave %v", got)
	}
	s.send(0, &Frame_Failure{&Failure{Message: "no such file"}})
	if got := s.receive(); got.GetId() != 0 || got.GetFailure().GetMessage() != "no such file" {
		t.Errorf("the outer call gave %v", got)
	}
}

func TestCancelEndsOnlyItsOwnCall(t *testing.T) {
	s := serve(t, relay)
	for id := range uint64(2) {
		s.send(id, call("wait"))
		s.receive()
	}
	s.send(0, &Frame_Cancel{&Cancel{}})
	if got := s.receive(); got.GetId() != 0 || got.GetFailure() == nil {
		t.Errorf("the cancelled call gave %v", got)
	}
	s.send(1, &Frame_Result{&Result{}})
	if got := s.receive(); got.GetId() != 1 || got.GetResult() == nil {
		t.Errorf("the other call gave %v", got)
	}
}

func TestEndOfInputCancelsRunningCalls(t *testing.T) {
	s := serve(t, relay)
	s.send(1, call("wait"))
	s.receive()
	_ = s.out.Close()
	if got := s.receive().GetFailure().GetMessage(); got != context.Canceled.Error() {
		t.Errorf("the call ended with %q", got)
	}
	if err := <-s.ended; err != nil {
		t.Errorf("Serve ended with %v", err)
	}
}

func TestFailureThatIsNotUTF8StillArrives(t *testing.T) {
	s := serve(t, func(context.Context, *Call, Asker) (*Result, error) { return nil, errors.New("bad \xff gateway") })
	s.send(1, call("any"))
	if got := s.receive().GetFailure().GetMessage(); got != "bad \uFFFD gateway" {
		t.Errorf("got %q", got)
	}
}

func TestBrokenFrameIsNotTakenForTheEnd(t *testing.T) {
	for input, want := range map[string]string{
		"\x00\x00":         "unexpected EOF",
		"\x00\x00\x00\x05": "unexpected EOF",
		"\xff\xff\xff\xff": "over the limit of 256 MiB",
	} {
		if _, err := ReadFrame(bytes.NewBufferString(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", input, err, want)
		}
	}
}
