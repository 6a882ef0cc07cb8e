// Package rpc carries calls, callbacks and their answers between the Python
// shim and the bridge, as frames on stdio. It knows nothing of Kubernetes, nor
// of what the values inside a frame mean.
package rpc

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
	"google.golang.org/protobuf/proto"
)

// TakeStdio moves the process's standard input and output to private
// descriptors, which no child inherits, and returns them. Afterwards stdin is
// the null device and stdout is stderr, so that a library that prints, or a
// credential plugin that prompts, cannot corrupt the wire.
func TakeStdio() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer null.Close()
	if in, err = displace(os.Stdin, null); err != nil {
		return nil, nil, err
	}
	out, err = displace(os.Stdout, os.Stderr)
	return in, out, err
}

func displace(standard, replacement *os.File) (*os.File, error) {
	const firstFree = 3
	private, err := unix.FcntlInt(standard.Fd(), unix.F_DUPFD_CLOEXEC, firstFree)
	if err == nil {
		err = unix.Dup2(int(replacement.Fd()), int(standard.Fd()))
	}
	if err != nil {
		return nil, fmt.Errorf("take over %s: %w", standard.Name(), err)
	}
	return os.NewFile(uintptr(private), standard.Name()), nil
}

// MaxFrame is the largest frame, in bytes, that the bridge reads.
const MaxFrame = 256 << 20

// ReadFrame reads one frame. It returns io.EOF only between frames.
func ReadFrame(r io.Reader) (*Frame, error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > MaxFrame {
		return nil, fmt.Errorf("a message of %d MiB is over the limit of %d MiB", size>>20, MaxFrame>>20)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	frame := &Frame{}
	return frame, proto.Unmarshal(data, frame)
}

// WriteFrame writes one frame with a single call to w.
func WriteFrame(w io.Writer, frame *Frame) error {
	prefix := binary.BigEndian.AppendUint32(nil, uint32(proto.Size(frame)))
	data, err := proto.MarshalOptions{}.MarshalAppend(prefix, frame)
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

// Error makes a Failure usable as a Go error.
func (f *Failure) Error() string { return f.GetMessage() }
