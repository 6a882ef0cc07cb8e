package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// programCommand is env.program for a test that must start or stop the process itself.
func (e *env) programCommand(path string, arguments ...string) *exec.Cmd {
	path, err := filepath.Abs(filepath.Join("../../.work", path))
	check(err)
	command := exec.CommandContext(e.Context(), path, arguments...)
	command.Dir, command.Env = e.home, []string{"HOME=" + e.home, "PATH=/bin:/usr/bin", "KUBECONFIG=" + os.DevNull}
	return command
}

// helmProgram runs the real helm 3 or 4.
func (e *env) helmProgram(major int, arguments ...string) string {
	e.Helper()
	output, err := e.program(fmt.Sprintf("helm%d/bin/helm", major), "", arguments...)
	e.must(err)
	return output
}

// helmArguments address the release. verb may have several words.
func (d *deployer) helmArguments(verb string, more ...string) []string {
	arguments := append(strings.Fields(verb), d.name)
	if verb == "install" || verb == "upgrade" {
		arguments = append(arguments, d.path(d.source), "--disable-openapi-validation") // which is slow
	}
	return slices.Concat(arguments, more, []string{"--kubeconfig", cluster().admin, "--namespace", d.ns})
}

// helm runs the real helm on the release.
func (d *deployer) helm(major int, verb string, more ...string) string {
	d.Helper()
	return d.helmProgram(major, d.helmArguments(verb, more...)...)
}

// helmJSON is helm for a verb that can print JSON.
func (d *deployer) helmJSON(major int, verb string) any {
	d.Helper()
	return fromJSON([]byte(d.helm(major, verb, "-ojson")))
}

// hasStatuses asserts the status of each revision of a release, as helm 4 reads them.
func (d *deployer) hasStatuses(statuses ...string) {
	d.Helper()
	d.equal(pluck(d.helmJSON(4, "history").(L), "status"), statuses)
}
