// Command unruly is a source plugin that does what its options say, for tests.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

func main() { plugin.Serve(render) }

func render(_ context.Context, request plugin.Request) (response plugin.Response, err error) {
	var options struct{ Do, Pids, Password string }
	if err := json.Unmarshal(request.Options, &options); err != nil {
		return response, err
	}
	if options.Pids != "" {
		if err := startChild(options.Pids); err != nil {
			return response, err
		}
	}
	switch options.Do {
	case "panic":
		panic("out of luck")
	case "hang":
		time.Sleep(time.Hour)
	case "fail":
		return response, fmt.Errorf("cannot log in with %s", options.Password)
	}
	fmt.Println("what a plugin prints does no harm")
	given, err := json.Marshal(map[string]any{"name": request.Name, "namespace": request.Namespace, "cluster": request.Cluster, "options": request.Options})
	response.Warnings = []string{"mind the gap"}
	response.Objects = []plugin.Object{{Origin: "unruly", Fields: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "seen"},
		"data": map[string]any{"environment": strings.Join(os.Environ(), "\n"), "request": string(given)},
	}}}
	return response, err
}

// startChild writes its own process ID and the child's to a file.
func startChild(file string) error {
	child := exec.Command("sleep", "3600")
	if err := child.Start(); err != nil {
		return err
	}
	return os.WriteFile(file, fmt.Appendf(nil, "%d %d", os.Getpid(), child.Process.Pid), 0o600)
}
