package e2e

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// A fault handles a request in the place of the API server.
type fault = http.HandlerFunc

// page answers as a load balancer does.
func page(code int) fault { return answer(code, "text/html", "<html>Sorry</html>") }

func answer(code int, contentType, body string) fault {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// status answers as an API server does.
func status(code int, reason, message string) fault {
	return answer(code, "application/json", toJSON(M{
		"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code, "reason": reason, "message": message,
	}))
}

func withHeader(name, value string, f fault) fault {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		f(w, r)
	}
}

func hijack(w http.ResponseWriter) net.Conn {
	conn, _, err := http.NewResponseController(w).Hijack()
	check(err)
	return conn
}

// reset ends the connection without an answer.
func reset(w http.ResponseWriter, _ *http.Request) {
	conn := hijack(w)
	_ = conn.(*net.TCPConn).SetLinger(0)
	_ = conn.Close()
}

// silence never answers.
func silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// cut passes on all of the reply but its end.
func cut(w http.ResponseWriter, r *http.Request) {
	reply := httptest.NewRecorder()
	forward(reply, r)
	w.Header().Set("Content-Length", strconv.Itoa(reply.Body.Len()))
	answer(reply.Code, reply.Header().Get("Content-Type"), reply.Body.String()[:reply.Body.Len()-20])(w, r)
}

// cutAfter passes on a stream until it has been idle for a while.
func cutAfter(idle time.Duration) fault {
	return func(w http.ResponseWriter, r *http.Request) {
		server := sendOn(r)
		splice(hijack(w), server, idle)
	}
}

// lost lets the server carry the request out, withholds its reply, and goes on with another fault.
func lost(instead fault) fault {
	return func(w http.ResponseWriter, r *http.Request) {
		server := sendOn(r)
		_, _ = server.Read(make([]byte, 1))
		_ = server.Close()
		instead(w, r)
	}
}

// after runs act before a fault, or before forward. Other requests pass meanwhile.
func after(act func(), f fault) fault {
	return func(w http.ResponseWriter, r *http.Request) {
		act()
		f(w, r)
	}
}

// sendOn returns the connection on which the API server answers.
func sendOn(r *http.Request) net.Conn {
	server, err := tls.Dial("tcp", cluster().address, cluster().transport.TLSClientConfig)
	check(err)
	check(r.Write(server))
	return server
}

// splice copies in both directions, until one side closes or both are idle.
func splice(one, other net.Conn, idle time.Duration) {
	closeBoth := func() { _, _ = one.Close(), other.Close() }
	timer := time.AfterFunc(idle, closeBoth)
	pass := func(from, to net.Conn) {
		defer closeBoth()
		for buffer := make([]byte, 32<<10); ; timer.Reset(idle) {
			n, err := from.Read(buffer)
			if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
				return
			}
		}
	}
	go pass(one, other)
	pass(other, one)
}

// always fails every request that matches.
func always(f fault, matches func(request) bool) rule {
	return func(r request) fault {
		if matches(r) {
			return f
		}
		return nil
	}
}

// once fails the first request that matches.
func once(f fault, matches func(request) bool) rule { return always(f, nth(1, matches)) }

// firstTry fails each request that matches, with the next of the faults, and lets its repeat pass.
func firstTry(matches func(request) bool, faults ...fault) rule {
	due, turn := map[request]bool{}, slices.Clone(faults)
	return func(r request) fault {
		if due[r] || !matches(r) {
			delete(due, r)
			return nil
		}
		due[r], turn = true, append(turn[1:], turn[0])
		return turn[len(turn)-1]
	}
}

// closedPort returns an address on loopback at which nothing listens, and which no other test can get.
func (e *env) closedPort() string {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	e.must(err)
	e.Cleanup(func() { _ = syscall.Close(socket) })
	e.must(syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	bound, err := syscall.Getsockname(socket)
	e.must(err)
	return "127.0.0.1:" + strconv.Itoa(bound.(*syscall.SockaddrInet4).Port)
}
