// Package rpc carries calls, callbacks and their answers between the Python
// shim and the bridge, as frames on stdio. It knows nothing of Kubernetes, nor
// of what the values inside a frame mean.
package rpc

import (
	"encoding/binary"
	"fmt"
	"io"

	"google.golang.org/protobuf/proto"
)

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
