package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// clusterVariable describes the cluster that tests/harness/cluster.py has started.
const clusterVariable = "BRIDGE_TEST_CLUSTER"

// The node, and the images that it has.
const (
	nodeName     = "node1"
	image        = "localhost/busybox:1"
	noShellImage = "localhost/no-shell:1" // with nothing but sleep
)

type testCluster struct {
	// address is the API server's host and port, and hostAddress the IP at which it reaches the tests.
	address, hostAddress string
	// admin is the kubeconfig of an administrator.
	admin     string
	home      string
	hasNode   bool
	ca        tls.Certificate
	caPEM     string
	transport *http.Transport // of an administrator
}

var cluster = sync.OnceValue(func() *testCluster {
	described := fromJSON([]byte(os.Getenv(clusterVariable)))
	home := at(described, "0").(string)
	c := &testCluster{
		address:     fmt.Sprintf("%s:%d", at(described, "2.0"), at(described, "1")),
		hostAddress: at(described, "2.1").(string),
		admin:       filepath.Join(home, "admin.kubeconfig"),
		home:        home,
		hasNode:     at(described, "2.2.0") != nil,
	}
	var err error
	c.ca, err = tls.LoadX509KeyPair(filepath.Join(home, "ca.pem"), filepath.Join(home, "ca.key"))
	check(err)
	c.caPEM = toPEM("CERTIFICATE", c.ca.Certificate[0])
	roots := x509.NewCertPool()
	roots.AddCert(c.ca.Leaf)
	identity := c.issue("admin", "system:masters")
	c.transport = &http.Transport{
		TLSClientConfig:     &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{identity}},
		MaxIdleConnsPerHost: 100,
		DisableCompression:  true,
	}
	return c
})

// issue returns a certificate of the cluster's authority: for a user, or for a server if name is an IP.
func (c *testCluster) issue(name string, groups ...string) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(err)
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: name, Organization: groups},
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  time.Now().Add(24 * time.Hour),
	}
	if ip := net.ParseIP(name); ip != nil {
		template.IPAddresses = []net.IP{ip}
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, c.ca.Leaf, key.Public(), c.ca.PrivateKey)
	check(err)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}
}

func toPEM(kind string, data []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
}

// kubeconfigFor returns the path of a kubeconfig for a user, who has no rights until a test grants some.
func (e *env) kubeconfigFor(user string) string {
	identity := cluster().issue(user, "users")
	key, err := x509.MarshalPKCS8PrivateKey(identity.PrivateKey)
	e.must(err)
	return e.writeKubeconfig(
		M{"server": "https://" + cluster().address, "certificate-authority-data": toBase64(cluster().caPEM)},
		M{
			"client-certificate-data": toBase64(toPEM("CERTIFICATE", identity.Certificate[0])),
			"client-key-data":         toBase64(toPEM("PRIVATE KEY", key)),
		})
}

// writeKubeconfig returns the path of a new kubeconfig, whose context is "test".
func (e *env) writeKubeconfig(server, user M) string {
	path := filepath.Join(e.home, fresh()+".kubeconfig")
	e.must(os.WriteFile(path, []byte(toJSON(M{
		"clusters":        L{M{"name": "test", "cluster": server}},
		"users":           L{M{"name": "test", "user": user}},
		"contexts":        L{y("{name: test, context: {cluster: test, user: test}}")},
		"current-context": "test",
	})), 0o600))
	return path
}

// userWhoMay returns the argument "kubeconfig" for a new user with only some rights in the namespace.
// A rule is verbs and resources, as in "get,list pods,pods/log".
func (e *env) userWhoMay(rules ...string) kw {
	e.Helper()
	user, listed := fresh(), L{}
	for _, rule := range rules {
		verbs, resources, _ := strings.Cut(rule, " ")
		listed = append(listed, M{
			"apiGroups": L{"*"}, "verbs": strings.Split(verbs, ","), "resources": strings.Split(resources, ","),
		})
	}
	e.create(object(rbac, "Role", user, M{"rules": listed}))
	e.bindRole("Role", user, user)
	verbs, resources, _ := strings.Cut(rules[0], " ")
	e.waitForRight(user, strings.Split(verbs, ",")[0], strings.Split(resources, ",")[0])
	return kw{"kubeconfig": e.kubeconfigFor(user)}
}

// bindRole gives a user a Role or a ClusterRole in the namespace.
func (e *env) bindRole(kind, role, user string) {
	e.Helper()
	e.create(object(rbac, "RoleBinding", fresh(),
		y("{roleRef: {kind: %s, name: %s}, subjects: [{kind: User, name: %s}]}", kind, role, user)))
}

// waitForRight waits until the authorizer has seen a binding.
func (e *env) waitForRight(user, verb, resource string) {
	e.Helper()
	resource, subresource, _ := strings.Cut(resource, "/")
	asked := M{"namespace": e.ns, "verb": verb, "resource": resource, "subresource": subresource}
	review := M{"spec": M{"user": user, "resourceAttributes": asked}}
	e.eventually("the rights of "+user, func() bool {
		return e.api("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review).At("status.allowed") == true
	})
}

// needsNode is for a test that runs Pods. They are removed at its end, since each costs the node time.
func (e *env) needsNode() *env {
	e.Helper()
	if !cluster().hasNode {
		skip(e.T, "Pods need root, so only the control plane runs")
	}
	e.Cleanup(func() {
		for _, kind := range strings.Fields("deployments statefulsets daemonsets replicasets jobs pods") {
			e.api("DELETE", e.pathOf(kind, "")+"?gracePeriodSeconds=0&propagationPolicy=Background", nil)
		}
	})
	return e
}

// program runs one of the programs below .work, with no settings but those in the minion's home.
func (e *env) program(path, stdin string, arguments ...string) (string, error) {
	path, err := filepath.Abs(filepath.Join("../../.work", path))
	check(err)
	var stderr strings.Builder
	command := exec.Command(path, arguments...)
	command.Dir, command.Stdin, command.Stderr = e.home, strings.NewReader(stdin), &stderr
	command.Env = []string{
		"HOME=" + e.home, "PATH=/bin:/usr/bin", "KUBECONFIG=" + os.DevNull,
		"GOGC=off", "GOMEMLIMIT=1GiB", // it ends before its garbage matters
	}
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", command, err, &stderr)
	}
	return string(output), err
}

// kubectl runs in the namespace. It is slow to start, so it is only for what kubectl does in a way of its own.
func (e *env) kubectl(stdin any, arguments ...string) string {
	e.Helper()
	flags := []string{"--kubeconfig", cluster().admin, "--cache-dir", cluster().home + "/kubectl-cache", "-n", e.ns}
	if arguments[0] == "apply" { // or the server would build its OpenAPI document anew, for all the tests' CRDs
		flags = append(flags, "--validate=false")
	}
	output, err := e.program("kubernetes/bin/kubectl", textOf(stdin), append(arguments, flags...)...)
	e.must(err)
	return output
}
