package release

import (
	"context"
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// findOrphans returns the objects that Helm has made since the last good revision, if the history has lost some of the
// revisions since. The helm program trims failed ones without a thought for their objects.
func (u *update) findOrphans(ctx context.Context) (orphans []engine.Object, err error) {
	since, hasGap := u.history.gap()
	if !hasGap {
		return nil, nil
	}
	all, _, err := u.Client.Kinds(ctx)
	if err != nil {
		return nil, err
	}
	var kinds []kube.Resource
	for _, kind := range all {
		if kind.IsDeletable() {
			kinds = append(kinds, kind.Resource)
		}
	}
	found, err := u.Client.ListKinds(ctx, kinds, kube.ListOptions{Namespace: u.Namespace, LabelSelector: managedBy + "=Helm"})
	if err != nil && !kube.IsUnlistable(err) {
		return nil, fmt.Errorf("look for the objects of revisions that have been trimmed: %w", err)
	}
	for _, o := range found {
		if u.owns(o) && owner.IsMarkedByHelm(o) && !hook.Helm.Marks(o) && !o.Created().Before(since.Truncate(time.Second)) {
			orphans = append(orphans, engine.Object{Desired: o.Ref().Object(), Origin: "a revision that has been trimmed"})
		}
	}
	return orphans, nil
}

// gap reports that revisions are missing among those in force, and when the first of all those was made.
func (h History) gap() (since time.Time, exists bool) {
	inForce := h.inForce()
	if len(inForce) == 0 {
		return since, false
	}
	first, since := 1, inForce[0].Info.FirstDeployed
	if h.deployed() != nil || len(inForce) < len(h) {
		first, since = inForce[0].Version, inForce[0].Info.LastDeployed
	}
	return since, h.Latest().Version-first >= len(inForce)
}
