package e2e

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inNewDirectory runs a script in a new directory of the Pod x, and returns its path.
func (e *env) inNewDirectory(script string) string {
	e.Helper()
	directory := "/tmp/" + fresh()
	done := e.callMap("exec", "x", "set -e; mkdir "+directory+"; cd "+directory+"\n"+script)
	e.equal(L{done["retcode"], done["stderr"]}, L{0, ""})
	return directory
}

func (e *env) readFile(path ...string) string {
	e.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	e.must(err)
	return string(content)
}

func (e *env) filesIn(path ...string) (names []string) {
	e.Helper()
	entries, err := os.ReadDir(filepath.Join(path...))
	e.must(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestLogsAndExecFindAWorkloadsPod(t *testing.T) {
	e := setup(t).needsNode()
	spec := deployment("web", 1, y(`
		command: [sh, -c, "echo one; echo two; trap exit TERM; sleep 999 & wait"]
		readinessProbe: {exec: {command: ["true"]}, periodSeconds: 1}`))["spec"]
	e.call("create_deployment", "web", e.ns, M{}, spec, waiting)
	pods := e.callList("pods")
	e.length(pods, 1)
	name := textOf(pods[0])
	e.equal(e.callMap("exec", "deploy/web", L{"hostname"})["stdout"], name+"\n")
	e.equal(e.call("logs", "deploy/web"), "one\ntwo\n")
	e.endsWith(textOf(e.call("logs", name, kw{"tail_lines": 1, "timestamps": true})), "Z two\n")
	e.contains(e.refused("logs", name, kw{"container": "nope"}), "nope")
}

func TestTreeIsCopiedThereAndBack(t *testing.T) {
	e := setup(t).withPodX()
	const tree = "-a tree; ü"
	big := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(big)
	files := map[string][]byte{"big": big, "sub/$(empty)": {}, "sub/" + strings.Repeat("n", 150): []byte("x")}
	for name, content := range files {
		e.write(tree+"/"+name, content)
	}
	e.must(os.Chmod(e.path(tree+"/big"), 0o750))
	e.must(os.Symlink("big", e.path(tree+"/link")))
	there, back := e.inNewDirectory("true"), e.TempDir()
	e.equal(e.call("cp_to", "x", e.path(tree), there), M{"retcode": 0})
	e.call("cp_from", "x", there+"/"+tree+"/", back)
	for name, content := range files {
		e.that(bytes.Equal([]byte(e.readFile(back, tree, name)), content), name)
	}
	target, err := os.Readlink(filepath.Join(back, tree, "link"))
	e.must(err)
	info, err := os.Stat(filepath.Join(back, tree, "big"))
	e.must(err)
	e.equal(L{target, info.Mode().Perm()}, L{"big", 0o750})
}

func TestCopyMakesNoLinkThatLeadsOutside(t *testing.T) {
	e := setup(t).withPodX()
	there := e.inNewDirectory("echo text > file; ln -s /etc absolute; ln -s ../.. up; ln -s file alias")
	e.call("cp_from", "x", there, e.home)
	e.equal(e.filesIn(e.home, filepath.Base(there)), L{"alias", "file"})
	e.call("cp_from", "x", there+"/alias", e.home)
	e.equal(e.readFile(e.home, "alias"), "text\n")
}

func TestCopyThatFailsSaysWhyAndLeavesNothing(t *testing.T) {
	e := setup(t).withPodX()
	file := e.path(e.write("file", ""))
	e.contains(e.refused("cp_to", "x", e.path("nope"), "/tmp"), "does not exist")
	e.contains(e.refused("cp_to", "x", file, "/nope"), "/nope")
	e.contains(e.refused("cp_from", "x", "/bin/busybox", file), "must be a directory")
	e.contains(e.refused("cp_from", "x", "/nope", e.files), "No such file")
	e.equal(e.filesIn(e.files), L{"file"})
}
