package e2e

import (
	"os/user"
	"path/filepath"
	"testing"
)

// A minion that systemd starts has no HOME.
func TestTildeIsTheUsersHomeWhereHOMEIsUnset(t *testing.T) {
	e := setupAlone(t)
	account, err := user.Current()
	e.must(err)
	fromHome, err := filepath.Rel(account.HomeDir, cluster().admin)
	e.must(err)
	t.Setenv("HOME", "")
	e.contains(e.call("namespaces", kw{"kubeconfig": "~/" + fromHome}), e.ns)
}
