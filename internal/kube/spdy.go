package kube

import (
	"io"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/httpstream" //nolint:staticcheck // client-go's Upgrader is declared with it
	"k8s.io/client-go/transport/spdy"
)

// A strictUpgrader requires a command's exit status. Over SPDY, client-go takes a cut connection for a success.
type strictUpgrader struct{ spdy.Upgrader }

func (u strictUpgrader) NewConnection(response *http.Response) (httpstream.Connection, error) {
	connection, err := u.Upgrader.NewConnection(response)
	return strictConnection{connection}, err
}

type strictConnection struct{ httpstream.Connection }

func (c strictConnection) CreateStream(headers http.Header) (httpstream.Stream, error) {
	created, err := c.Connection.CreateStream(headers)
	if headers.Get(corev1.StreamType) == corev1.StreamTypeError {
		created = &statusStream{Stream: created}
	}
	return created, err
}

type statusStream struct {
	httpstream.Stream
	hasStatus bool
}

func (s *statusStream) Read(into []byte) (int, error) {
	n, err := s.Stream.Read(into)
	s.hasStatus = s.hasStatus || n > 0
	if err != nil && !s.hasStatus {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
