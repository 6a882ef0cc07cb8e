package binding

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/minion"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginhost"
)

// SequenceOf returns the sequence that a state is in. It comes after the state's source is loaded, since a template may
// run anything.
func SequenceOf(call *salt.Call) kube.Sequence {
	s := call.Sequence
	if s.Number == 0 {
		return kube.Sequence{}
	}
	return kube.Sequence{
		Pool: salt.Shared[kube.Pool](call.Job), Number: s.Number, Position: s.Position, Alike: s.Alike,
		Checkpoint: call.WarningsCheckpoint,
	}
}

// WithSharedReads is kube.WithSharedReads for the part of a state that follows the loading of its source.
func WithSharedReads(call *salt.Call, run func() (any, error)) (any, error) {
	return kube.WithSharedReads(SequenceOf(call), func() (salt.Outcome, error) {
		return salt.As[salt.Outcome](run())
	})
}

// SharingReads is WithSharedReads for all of a state that has no source.
func SharingReads(run salt.Handler) salt.Handler {
	return func(ctx context.Context, call *salt.Call) (any, error) {
		return WithSharedReads(call, func() (any, error) { return run(ctx, call) })
	}
}

// A sourceHost ends shared reads before a user's plugin runs, since that may do anything.
type sourceHost struct {
	minion.Host
	pool *kube.Pool
}

func newSourceHost(call *salt.Call) sourceHost {
	return sourceHost{minion.Of(call), salt.Shared[kube.Pool](call.Job)}
}

func (h sourceHost) Plugin(name string) (pluginhost.Program, error) {
	h.pool.EndSharedReads()
	return h.Host.Plugin(name)
}
