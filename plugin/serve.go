package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/tempfile"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginwire"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/tree"
)

// Serve answers the bridge, and returns when that is done. Nothing may be
// printed to standard output before it is called.
func Serve(render Renderer) {
	go endWithParent(os.Getppid())
	go limitMemory(os.Stderr) // which go-plugin is about to replace
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: pluginwire.Handshake,
		Plugins:         pluginwire.Plugins(server{render: render}),
		Logger:          hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(pluginwire.MaxMessage))...)
		},
	})
}

// endWithParent cleans up after a bridge that is killed, and so cannot remove the directory and the process group that
// it has made for the plugin.
func endWithParent(parent int) {
	home := os.Getenv("HOME")
	for os.Getppid() == parent {
		time.Sleep(200 * time.Millisecond)
	}
	if tempfile.Is(home) {
		_ = os.RemoveAll(home) // or else a later bridge does
	}
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) // which fails if it leads no group
	os.Exit(1)
}

type server struct {
	pluginwire.UnimplementedSourceServer
	render Renderer
}

func (s server) Render(stream pluginwire.Source_RenderServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	r := first.GetRequest()
	response, err := s.render(stream.Context(), Request{
		Files: tree.New(func(name string) (tree.Node, error) { return fetch(stream, name) }),
		Root:  r.GetRoot(), Path: r.GetPath(), Options: r.GetOptions(), Name: r.GetName(), Namespace: r.GetNamespace(),
		Cluster: Cluster{Version: r.GetKubeVersion(), APIVersions: r.GetApiVersions()}, Versions: r.GetVersions(),
	})
	reply := &pluginwire.Response{Warnings: response.Warnings, Secrets: response.Secrets, Versions: response.Versions}
	if err == nil {
		reply.Objects, err = encode(response.Objects)
	}
	if err == nil {
		reply.Again, err = encode(response.Again)
	}
	if err != nil {
		failure := string([]rune(err.Error())) // which makes it valid UTF-8
		return stream.Send(&pluginwire.FromPlugin{Body: &pluginwire.FromPlugin_Failure{Failure: failure}})
	}
	return stream.Send(&pluginwire.FromPlugin{Body: &pluginwire.FromPlugin_Response{Response: reply}})
}

func fetch(stream pluginwire.Source_RenderServer, name string) (tree.Node, error) {
	if err := stream.Send(&pluginwire.FromPlugin{Body: &pluginwire.FromPlugin_Path{Path: name}}); err != nil {
		return tree.Node{}, err
	}
	answer, err := stream.Recv()
	node := answer.GetNode()
	switch {
	case node.GetIsMissing():
		err = fs.ErrNotExist
	case node.GetFailure() != "":
		err = errors.New(node.GetFailure())
	}
	return tree.Node{IsDirectory: node.GetIsDirectory(), Content: node.GetContent(), Entries: node.GetEntries()}, err
}

func encode(objects []Object) (encoded []*pluginwire.Object, err error) {
	for _, o := range objects {
		fields, err := json.Marshal(o.Fields)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.Origin, err)
		}
		encoded = append(encoded, &pluginwire.Object{Origin: o.Origin, Fields: fields})
	}
	return encoded, nil
}

const (
	maxMemory = 1 << 30
	// maxStack ends a template that calls itself long before it reaches maxMemory.
	maxStack = 32 << 20
)

// limitMemory ends the process when it has taken more than maxMemory. The runtime's own limit only makes the collector
// work harder.
func limitMemory(stderr io.Writer) {
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxMemory * 7 / 8)
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxMemory {
			_, _ = fmt.Fprintf(stderr, "fatal error: it is over the limit of %d MiB of memory\n", maxMemory>>20)
			os.Exit(2)
		}
	}
}
