package apply

import (
	"slices"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
)

// Foresight remembers what dry runs have predicted, so that a preview of one
// state can count on the Namespace or CRD that an earlier one would make. The
// zero value is ready for use.
type Foresight struct {
	mu       sync.Mutex
	byServer map[string][]*item
}

func (f *Foresight) add(c *cluster.Client, items []*item) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byServer == nil {
		f.byServer = map[string][]*item{}
	}
	f.byServer[c.Server()] = append(f.byServer[c.Server()], items...)
}

// of returns nothing to a real run, which must go by what really exists.
func (f *Foresight) of(c *cluster.Client) []*item {
	if f == nil || !c.IsDryRun() {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.byServer[c.Server()])
}
