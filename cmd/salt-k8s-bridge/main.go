// Command salt-k8s-bridge holds all the behaviour of the Salt extension. The
// Python shim starts it; people need not. This package only wires the others.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	_ "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/gc"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/generate"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/modules"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin/helm"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin/kustomize"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/resource"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/states"
)

// version is set by the wheel's build, to that of the shim beside it.
var version = "unreleased"

const usage = `usage: salt-k8s-bridge COMMAND
  serve                   answer the shim on stdin and stdout
  plugin NAME             be a built-in plugin, for the bridge itself
  generate python DIR     write the shim's Salt modules
  generate reference DIR  write the manual's reference pages
  version                 print the version`

var generators = map[string]func([]salt.Function) (generate.Files, error){
	"python":    generate.Python,
	"reference": reference,
}

func reference(functions []salt.Function) (generate.Files, error) {
	files, err := generate.Reference(functions)
	if err == nil {
		files["annotations.md"] = annotation.Manual()
	}
	return files, err
}

var plugins = map[string]plugin.Renderer{
	source.Helm: helm.Render, source.Kustomize: kustomize.Render, source.HelmRelease: chart.RenderRelease,
}

func main() {
	// Helm and kustomize log values, and the shim shows the first line of standard error after a crash.
	log.SetOutput(io.Discard)
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case slices.Equal(args, []string{"serve"}):
		return serve()
	case slices.Equal(args, []string{"version"}):
		_, err := fmt.Println(version)
		return err
	case len(args) == 2 && args[0] == "plugin" && plugins[args[1]] != nil:
		plugin.Serve(plugins[args[1]])
		return nil
	case len(args) == 3 && args[0] == "generate" && generators[args[1]] != nil:
		files, err := generators[args[1]](catalogue().All())
		if err != nil {
			return err
		}
		return write(args[2], files)
	default:
		return errors.New(usage)
	}
}

func catalogue() salt.Catalogue {
	ofMinions := sync.OnceValue(modules.Functions)
	go ofMinions() // beside the states, which every call asks for first
	ofResources := sync.OnceValue(func() []salt.Function { return resource.Functions(ofMinions()) })
	return salt.Catalogue{sync.OnceValue(states.Functions), ofMinions, ofResources}
}

func serve() error {
	in, out, err := rpc.TakeStdio()
	if err != nil {
		return err
	}
	defer endChildren()
	return rpc.Serve(context.Background(), in, out, version, salt.NewHandler(catalogue()))
}

// endChildren is for a credential plugin that hangs, of which client-go gives no handle.
func endChildren() {
	lists, _ := filepath.Glob("/proc/self/task/*/children") // the pattern is sound
	for _, list := range lists {
		children, _ := os.ReadFile(list) // its thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			if pid, err := strconv.Atoi(child); err == nil {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}

func write(dir string, files generate.Files) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
