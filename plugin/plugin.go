// Package plugin lets a program be a source of Kubernetes objects for Salt:
// files and options in, objects out. The whole of such a program is
//
//	func main() { plugin.Serve(render) }
//
// The bridge starts it for one request, with no cluster credentials and limits of
// time and memory. It is not a sandbox: it runs as the minion's user.
//
// Later releases may add fields to these types, so name the fields in a literal.
// The package knows nothing of Salt, and never talks to a cluster.
package plugin

import (
	"context"
	"encoding/json"
	"io/fs"
)

// A Renderer makes objects of a request. The user sees its error, so that must quote no secret.
type Renderer func(ctx context.Context, request Request) (Response, error)

// A Request is one source to render.
type Request struct {
	// Files is the whole tree that the source is in: a Salt environment, or the
	// minion's disk. Only what is opened is fetched.
	Files fs.FS
	// Root is how the user would write the top of Files: "salt://" or "/".
	Root string
	// Path is the source within Files, a file or a directory. It is empty if the call has none.
	Path string
	// Options is plugin_options, as a JSON object.
	Options json.RawMessage
	// Name is that of the app, if the objects are for one.
	Name string
	// Namespace is for the objects that name none. It may be empty.
	Namespace string
	// Cluster is the zero value if the call has none.
	Cluster Cluster
	// Versions are those of the response that the app now runs. Where a source names no version, keep to these.
	Versions map[string]string
}

// A Cluster is what may be known of the one that the objects are for.
type Cluster struct {
	// Version is as in "v1.34.3".
	Version string
	// APIVersions has what it serves, both as "apps/v1" and as "apps/v1/Deployment".
	APIVersions []string
}

// A Response is all the objects of a source.
type Response struct {
	Objects []Object
	// Again is a second rendering, for a language that can make random values. A
	// state refuses objects that differ from the first, as it could never converge.
	Again []Object
	// Secrets are texts to hide in all that the job reports. The values in Secret objects need not be listed.
	Secrets []string
	// Warnings are shown to the user.
	Warnings []string
	// Versions are those of what was fetched from repositories, under keys of the plugin's choice. An app stores them.
	Versions map[string]string
}

// An Object is one for the cluster.
type Object struct {
	// Origin says in messages where it comes from, as in "web/templates/service.yaml".
	Origin string
	// Fields must be fit for encoding/json.
	Fields map[string]any
}
