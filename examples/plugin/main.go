// Command plugin is an example of a source plugin. It makes one ConfigMap of the
// files in a directory, and takes the ConfigMap's name from plugin_options.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

func main() { plugin.Serve(render) }

func render(_ context.Context, request plugin.Request) (plugin.Response, error) {
	var options struct{ Name string }
	if err := json.Unmarshal(request.Options, &options); err != nil || options.Name == "" {
		return plugin.Response{}, errors.New("plugin_options must have a 'name', as text")
	}
	entries, err := fs.ReadDir(request.Files, request.Path)
	if err != nil {
		return plugin.Response{}, err
	}
	data := map[string]string{}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		content, err := fs.ReadFile(request.Files, path.Join(request.Path, entry.Name()))
		if err != nil {
			return plugin.Response{}, err
		}
		data[entry.Name()] = string(content)
	}
	return plugin.Response{Objects: []plugin.Object{{
		Origin: request.Root + request.Path,
		Fields: map[string]any{
			"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": options.Name}, "data": data,
		},
	}}}, nil
}
