package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/ProtonMail/go-crypto/openpgp"
)

const chartUser, chartUserPassword = "reader", "repository-password-4711"

// A chartServer is a chart repository and an OCI registry in one, which the real helm fills.
// It listens twice: with TLS and a password, and with neither.
type chartServer struct {
	e                                      *env
	repo, registry, openRepo, openRegistry string
	// login has the arguments for repo and registry.
	login kw

	mu     sync.Mutex
	stored map[string]storedContent // by path
	// authorized has an entry for each GET, which says whether that came with credentials.
	authorized []bool
}

type storedContent struct{ mediaType, body string }

func contentDigest(body string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(body))) }

func (e *env) newChartServer() *chartServer {
	s := &chartServer{e: e, stored: map[string]storedContent{}}
	open := httptest.NewServer(s.handler(false))
	e.Cleanup(open.Close)
	s.openRepo, s.repo = open.URL+"/charts", e.serveTLS("127.0.0.1", s.handler(true))+"/charts"
	s.openRegistry = strings.Replace(s.openRepo, "http", "oci", 1)
	s.registry = strings.Replace(s.repo, "https", "oci", 1)
	ca := e.path(e.write("repository-ca.pem", cluster().caPEM))
	s.login = kw{"repo_username": chartUser, "repo_password": chartUserPassword, "repo_ca": ca}
	return s
}

// publish puts a chart of the file server into the repository and the registry. flags are for `helm package`.
func (s *chartServer) publish(directory, version string, flags ...string) {
	e, folder := s.e, s.e.path("published")
	e.Helper()
	flags = append(flags, "--version", version, "--destination", folder)
	printed := strings.Fields(e.helmProgram(4, append([]string{"package", e.path(directory)}, flags...)...))
	e.helmProgram(4, "repo", "index", folder)
	e.helmProgram(4, "push", printed[len(printed)-1], s.openRegistry, "--plain-http")
}

// newSigningKey writes an OpenPGP key for the user "signer", and returns the paths of its two keyrings.
func (e *env) newSigningKey(name string) (secretRing, publicRing string) {
	key, err := openpgp.NewEntity("signer", "", "", nil)
	e.must(err)
	var private, public bytes.Buffer
	e.must(key.SerializePrivate(&private, nil))
	e.must(key.Serialize(&public))
	return e.path(e.write(name+".secret", private.Bytes())), e.path(e.write(name+".public", public.Bytes()))
}

// downloads returns, for each GET during act, whether it came with credentials.
func (s *chartServer) downloads(act func()) []bool {
	s.mu.Lock()
	before := len(s.authorized)
	s.mu.Unlock()
	act()
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]bool{}, s.authorized[before:]...)
}

func (s *chartServer) content(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored[path].body
}

func (s *chartServer) handler(isPrivate bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		user, password, hasCredentials := r.BasicAuth()
		s.authorized = append(s.authorized, hasCredentials)
		switch {
		case isPrivate && (user != chartUser || password != chartUserPassword):
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost:
			w.Header().Set("Location", r.URL.Path+"upload")
			w.WriteHeader(http.StatusAccepted)
		case r.Method == http.MethodPut:
			s.store(w, r)
		default:
			s.serve(w, r)
		}
	}
}

// store keeps a blob or a manifest under its digest, and a manifest under its tag too.
func (s *chartServer) store(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	check(err)
	content, digest := storedContent{r.Header.Get("Content-Type"), string(body)}, contentDigest(string(body))
	s.stored[r.URL.Path] = content
	s.stored[strings.TrimSuffix(path.Dir(r.URL.Path), "/uploads")+"/"+digest] = content
	w.Header().Set("Docker-Content-Digest", digest)
	w.WriteHeader(http.StatusCreated)
}

func (s *chartServer) serve(w http.ResponseWriter, r *http.Request) {
	content, isFound := s.stored[r.URL.Path]
	if repository, isList := strings.CutSuffix(r.URL.Path, "/tags/list"); isList {
		tags := []string{}
		for stored := range s.stored {
			tag, isManifest := strings.CutPrefix(stored, repository+"/manifests/")
			if isManifest && !strings.Contains(tag, ":") {
				tags = append(tags, tag)
			}
		}
		content, isFound = storedContent{"application/json", toJSON(M{"tags": tags})}, len(tags) > 0
	} else if !isFound && !strings.HasPrefix(r.URL.Path, "/v2/") {
		// The folder in a path is the one that publish fills if it is "charts", and else one of the file server.
		data, err := os.ReadFile(s.e.path(strings.Replace(r.URL.Path, "/charts/", "/published/", 1)))
		content, isFound = storedContent{"application/octet-stream", string(data)}, err == nil
	}
	if !isFound {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Header().Set("Docker-Content-Digest", contentDigest(content.body))
	w.Header().Set("Content-Length", fmt.Sprint(len(content.body)))
	answer(http.StatusOK, content.mediaType, content.body)(w, r)
}

// barePageServer returns the address of a server that answers anything with a page, and no status line.
func (e *env) barePageServer() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	e.must(err)
	e.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = io.WriteString(conn, "<html>Bad request</html>")
			_, _ = io.Copy(io.Discard, conn) // until the client gives up
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}
