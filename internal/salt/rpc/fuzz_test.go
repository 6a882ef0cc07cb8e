package rpc

import (
	"bytes"
	"testing"

	"google.golang.org/protobuf/proto"
)

func FuzzFrameThatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x07\x12\x05\x0a\x039.9"))
	f.Add([]byte("\xff\xff\xff\xff"))
	f.Add([]byte("\x00\x00\x00\x09cut"))
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, err := ReadFrame(bytes.NewReader(data))
		if err != nil {
			return
		}
		var wire bytes.Buffer
		if err := WriteFrame(&wire, frame); err != nil {
			t.Fatal(err)
		}
		if again, err := ReadFrame(&wire); err != nil || !proto.Equal(frame, again) {
			t.Fatalf("%v became %v, %v", frame, again, err)
		}
	})
}
