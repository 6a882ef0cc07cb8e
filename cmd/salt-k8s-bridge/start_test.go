// The race detector changes what is allocated.
//
//go:build !race

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

// maxInitAllocations stands for the time that every job spends in package initialisers. Unlike that, it hardly varies.
const maxInitAllocations = 70_000

var initLine = regexp.MustCompile(`(?m)^init \S+ @.*, (\d+) allocs$`)

func TestNoDependencySlowsTheStart(t *testing.T) {
	self, err := os.Executable()
	testkit.Must(t, err)
	command := exec.CommandContext(t.Context(), self, "-test.run=^$")
	command.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := command.CombinedOutput()
	testkit.Must(t, err)
	total := 0
	for _, match := range initLine.FindAllSubmatch(trace, -1) {
		count, err := strconv.Atoi(string(match[1]))
		testkit.Must(t, err)
		total += count
	}
	if total == 0 || total > maxInitAllocations {
		t.Errorf("the initialisers allocate %d times, and may %d times:\n%s", total, maxInitAllocations, trace)
	}
}
