// Package pluginwire is what the two ends of a source plugin's connection must
// agree on. It knows nothing of Salt or Kubernetes.
package pluginwire

import (
	"context"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// MaxMessage bounds, in bytes, a file or all the objects of a response.
const MaxMessage = 256 << 20

// Name is the one plugin that an executable offers.
const Name = "source"

// Handshake is built into every plugin, so it changes only with a break in the wire.
var Handshake = goplugin.HandshakeConfig{
	ProtocolVersion: 1, MagicCookieKey: "SALT_K8S_BRIDGE_PLUGIN", MagicCookieValue: Name,
}

// Plugins returns what go-plugin serves or dispenses. The bridge has no server, and gives nil.
func Plugins(server SourceServer) goplugin.PluginSet {
	return goplugin.PluginSet{Name: &overGRPC{server: server}}
}

type overGRPC struct {
	goplugin.NetRPCUnsupportedPlugin
	server SourceServer
}

func (p *overGRPC) GRPCServer(_ *goplugin.GRPCBroker, s *grpc.Server) error {
	RegisterSourceServer(s, p.server)
	return nil
}

func (*overGRPC) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, connection *grpc.ClientConn) (any, error) {
	return NewSourceClient(connection), nil
}
