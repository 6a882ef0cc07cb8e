// Package pluginhost runs a source plugin for one request. It knows nothing of Salt or the cluster.
package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"google.golang.org/grpc"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginwire"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/tree"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// A Program is a plugin's executable, with its checksum and its time limit.
type Program struct {
	Name string
	Path string
	Args []string
	// SHA256, unless nil, is what the file must have.
	SHA256 []byte
	// Timeout is 0 for none.
	Timeout time.Duration
}

// A refusal is a plugin's own error, or that of a file which it asked for.
type refusal struct{ error }

// Render has the program answer a request, whose files come from files. No process outlives it.
func (p Program) Render(ctx context.Context, request plugin.Request, files *tree.FS) (plugin.Response, error) {
	limited, cancel := ctx, context.CancelFunc(func() {})
	if p.Timeout != 0 {
		limited, cancel = context.WithTimeout(ctx, p.Timeout)
	}
	defer cancel()
	var response plugin.Response
	err := p.run(limited, func(source pluginwire.SourceClient) (err error) {
		response, err = exchange(limited, source, request, files)
		return err
	})
	switch refused, isRefused := errors.AsType[refusal](err); {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return response, ctx.Err()
	case limited.Err() != nil:
		return response, fmt.Errorf("the plugin '%s' was stopped at its time limit of %gs", p.Name, p.Timeout.Seconds())
	case isRefused:
		return response, refused.error
	default:
		return response, fmt.Errorf("the plugin '%s' %w", p.Name, err)
	}
}

// exchange sends the request, serves the files that the plugin asks for, and returns its response.
func exchange(
	ctx context.Context, source pluginwire.SourceClient, r plugin.Request, files *tree.FS,
) (plugin.Response, error) {
	stream, err := source.Render(ctx, grpc.MaxCallRecvMsgSize(pluginwire.MaxMessage))
	if err != nil {
		return plugin.Response{}, err
	}
	next := &pluginwire.ToPlugin{Body: &pluginwire.ToPlugin_Request{Request: &pluginwire.Request{
		Root: r.Root, Path: r.Path, Options: r.Options, Name: r.Name, Namespace: r.Namespace,
		KubeVersion: r.Cluster.Version, ApiVersions: r.Cluster.APIVersions, Versions: r.Versions,
	}}}
	// A plugin may take a file that could not be fetched for one that is not there, and leave objects out.
	var unread error
	for {
		_ = stream.Send(next) // Recv says why
		message, err := stream.Recv()
		if err != nil {
			return plugin.Response{}, err
		}
		asked, isAsking := message.GetBody().(*pluginwire.FromPlugin_Path)
		switch {
		case isAsking:
			node := nodeAt(files, asked.Path)
			next.Body = (&pluginwire.ToPlugin_Node{Node: node})
			if node.Failure != "" {
				unread = refusal{fmt.Errorf("read %s%s: %s", r.Root, asked.Path, node.Failure)}
			}
		case unread != nil:
			return plugin.Response{}, unread
		case message.GetResponse() == nil:
			return plugin.Response{}, refusal{errors.New(message.GetFailure())}
		default:
			return decode(message.GetResponse())
		}
	}
}

func nodeAt(files *tree.FS, name string) *pluginwire.Node {
	switch node, err := files.Node(name); {
	case errors.Is(err, fs.ErrNotExist):
		return &pluginwire.Node{IsMissing: true}
	case err != nil:
		return &pluginwire.Node{Failure: err.Error()}
	default:
		return &pluginwire.Node{IsDirectory: node.IsDirectory, Content: node.Content, Entries: node.Entries}
	}
}

func decode(response *pluginwire.Response) (plugin.Response, error) {
	var err error
	objectsOf := func(encoded []*pluginwire.Object) (objects []plugin.Object) {
		for _, each := range encoded {
			o := plugin.Object{Origin: each.GetOrigin()}
			if json.Unmarshal(each.GetFields(), &o.Fields) != nil {
				err = refusal{fmt.Errorf("%s: the plugin gave what is not a JSON object", o.Origin)}
			}
			objects = append(objects, o)
		}
		return objects
	}
	decoded := plugin.Response{
		Objects: objectsOf(response.GetObjects()), Again: objectsOf(response.GetAgain()),
		Secrets: response.GetSecrets(), Warnings: response.GetWarnings(), Versions: response.GetVersions(),
	}
	return decoded, err
}
