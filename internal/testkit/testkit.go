// Package testkit holds what the Go tests of several packages share. The
// binary does not link it.
package testkit

import (
	"flag"
	"os"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Object parses YAML.
func Object(t testing.TB, text string) object.Object {
	t.Helper()
	var o map[string]any
	Must(t, yaml.Unmarshal([]byte(text), &o))
	return o
}

// Must ends the test if there is an error.
func Must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError fails the test unless there is an error that contains every fragment.
func WantError(t testing.TB, err error, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if err == nil || !strings.Contains(err.Error(), fragment) {
			t.Errorf("got the error %v, want one with %q", err, fragment)
		}
	}
}

// Property checks a property, always with the same inputs unless -rapid.seed is given.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		Must(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}

// Kubeconfig returns the path of the test cluster's kubeconfig.
func Kubeconfig(t testing.TB) string {
	t.Helper()
	const missing = "this test needs the API server that `make test` starts"
	path := os.Getenv("BRIDGE_TEST_KUBECONFIG")
	switch {
	case path == "" && os.Getenv("CI") != "":
		t.Fatal(missing)
	case path == "":
		t.Skip(missing)
	}
	return path
}
