// Package kustomize is the built-in source plugin for kustomizations. Its options are internal, and may change.
package kustomize

import (
	"context"
	"encoding/json"
	"path"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// Render is a plugin.Renderer. It gives what `kustomize build --enable-helm` would.
func Render(ctx context.Context, request plugin.Request) (response plugin.Response, err error) {
	var options chart.Options
	if err := json.Unmarshal(request.Options, &options); err != nil {
		return response, err
	}
	files := &files{FileSystem: filesys.MakeFsOnDisk(), request: request, read: map[string][]byte{}}
	files.charts = &charts{ctx: ctx, access: options.Access, files: files, rendered: map[use][2][]byte{}}
	files.charts.versions = chart.NewVersions(request.Versions)
	if response.Objects, err = build(files); err == nil && files.charts.vary() {
		// A patch may well have put a fixed value in the place of a random one.
		files.charts.pass = 1
		response.Again, err = build(files)
	}
	response.Secrets, response.Versions = files.charts.secrets, files.charts.versions.Taken
	return response, files.explain(err)
}

func build(files *files) (objects []plugin.Object, err error) {
	files.charts.lineage, files.charts.scopes = nil, map[string]scope{}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // as kubectl has it
	built, err := krusty.MakeKustomizer(options).Run(files, path.Join(mount, files.request.Path))
	if err != nil {
		return nil, err
	}
	for _, resource := range built.Resources() {
		fields, err := resource.Map()
		if err != nil {
			return nil, err
		}
		// As a library kustomize has no version, and its placeholder for one is not a valid label value.
		labels := object.Object(fields).Map("metadata", "labels")
		if labels[konfig.ManagedbyLabelKey] == "kustomize-(devel)" {
			labels[konfig.ManagedbyLabelKey] = "kustomize"
		}
		objects = append(objects, plugin.Object{Origin: files.request.Root + files.request.Path, Fields: fields})
	}
	return objects, nil
}
