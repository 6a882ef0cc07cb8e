package chart

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"

	objectjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/tree"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// A release's chart is rendered in a plugin too, because that process has limits of time and memory. The plugin calls
// `lookup` by opening a file whose name holds the arguments, and whose content is the answer.

// A Runner has a plugin answer a request, as pluginhost.Program.Render does.
type Runner func(context.Context, plugin.Request, *tree.FS) (plugin.Response, error)

// releaseOptions are the options of the plugin's request.
type releaseOptions struct {
	Chart     chartTree
	Values    TypedValues
	Context   RenderContext
	HasLookup bool
}

// A chartTree is a chart with its dependencies, which its own JSON leaves out.
type chartTree struct {
	Chart        *Chart
	Dependencies []chartTree
}

func treeOf(c *Chart) chartTree {
	t := chartTree{Chart: c}
	for _, dependency := range c.Dependencies() {
		t.Dependencies = append(t.Dependencies, treeOf(dependency))
	}
	return t
}

func (t chartTree) chart() *Chart {
	for _, dependency := range t.Dependencies {
		t.Chart.AddDependency(dependency.chart())
	}
	return t.Chart
}

type lookupAnswer struct {
	Found map[string]any
	Error string
}

// RenderIn is Render, in the process of a plugin that serves RenderRelease.
func (c Configured) RenderIn(ctx context.Context, run Runner, rc RenderContext) (r Rendering, err error) {
	options, err := json.Marshal(releaseOptions{treeOf(c.Chart), c.Given, rc, rc.Lookup != nil})
	if err != nil {
		return r, c.explain(err)
	}
	response, err := run(ctx, plugin.Request{Options: options}, tree.New(rc.answerLookup))
	if err != nil {
		return r, err
	}
	rendering, _ := response.Objects[0].Fields["rendering"].(string)
	err = json.Unmarshal([]byte(rendering), &r)
	return r, err
}

func (s RenderContext) answerLookup(name string) (node tree.Node, err error) {
	asked, err := url.ParseQuery(name)
	if err != nil {
		return node, err
	}
	var answer lookupAnswer
	answer.Found, err = s.Lookup(asked.Get("apiVersion"), asked.Get("kind"), asked.Get("namespace"), asked.Get("name"))
	if err != nil {
		answer.Error = err.Error()
	}
	node.Content, err = json.Marshal(answer)
	return node, err
}

// RenderRelease is the plugin.Renderer at the other end of RenderIn.
func RenderRelease(ctx context.Context, request plugin.Request) (response plugin.Response, err error) {
	var o releaseOptions
	if err := json.Unmarshal(request.Options, &o); err != nil {
		return response, err
	}
	if o.HasLookup {
		o.Context.Lookup = lookupIn(request.Files)
	}
	rendering, err := Configured{o.Chart.chart(), o.Values}.Render(ctx, o.Context)
	if err != nil {
		return response, err
	}
	text, err := json.Marshal(rendering)
	return plugin.Response{Objects: []plugin.Object{{Fields: map[string]any{"rendering": string(text)}}}}, err
}

func lookupIn(files fs.FS) Lookup {
	return func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		query := url.Values{"apiVersion": {apiVersion}, "kind": {kind}, "namespace": {namespace}, "name": {name}}
		data, err := fs.ReadFile(files, query.Encode())
		var answer lookupAnswer
		if err == nil {
			err = objectjson.Unmarshal(data, &answer) // which keeps whole numbers whole
		}
		if answer.Error != "" {
			err = errors.New(answer.Error)
		}
		return answer.Found, err
	}
}
