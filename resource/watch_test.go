package resource

import (
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

func TestOnlyAChangeOfIDsOrGrainsAsksForARefresh(t *testing.T) {
	pod := func(name, value string, field ...string) object.Object {
		o := object.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: name}.Object()
		o.Set(value, field...)
		return o
	}
	plain, heartbeat := pod("x", "1", "metadata", "resourceVersion"), pod("x", "2", "metadata", "resourceVersion")
	m := &grainCache{watcher: &watcher{}}
	for _, step := range []struct {
		what      string
		do        func()
		refreshes bool
		objects   int64
	}{
		{"the first list", func() { m.Listed([]object.Object{plain}) }, true, 1},
		{"a heartbeat", func() { m.Changed(heartbeat) }, false, 1},
		{"the same list", func() { m.Listed([]object.Object{plain}) }, false, 1},
		{"a new phase", func() { m.Changed(pod("x", "Running", "status", "phase")) }, true, 1},
		{"a new Pod", func() { m.Changed(pod("y", "Pending", "status", "phase")) }, true, 2},
		{"a deletion", func() { m.Deleted(plain) }, true, 1},
		{"a list after a gap", func() { m.Listed(nil) }, true, 0},
	} {
		step.do()
		if refreshes := m.watcher.changedAt.Swap(nil) != nil; refreshes != step.refreshes || m.watcher.objects.Load() != step.objects {
			t.Errorf("after %s: refresh %v, with %d objects", step.what, refreshes, m.watcher.objects.Load())
		}
	}
}
