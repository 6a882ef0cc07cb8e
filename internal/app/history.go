package app

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
)

// partSize keeps each Secret well under the server's 1 MiB.
const partSize = 512 << 10

// Settings are the arguments that decide what a set makes of the cluster, so a rollback needs them too.
type Settings struct {
	Force   bool          `json:"force,omitempty"`
	Replace bool          `json:"replace,omitempty"`
	Ignore  []object.Path `json:"ignore,omitempty"`
	// NoRestart keeps a changed ConfigMap or Secret from rolling the workloads.
	NoRestart bool `json:"noRestart,omitempty"`
}

// A snapshot is the set of a revision, as its source gave it.
type snapshot struct {
	Settings
	Objects []object.Object `json:"objects"`
	hook.Set
}

func (s snapshot) documents(origin string) []manifest.Document {
	documents := make([]manifest.Document, len(s.Objects))
	for i, o := range s.Objects {
		documents[i] = manifest.FromObject(o).From(origin)
	}
	return documents
}

func (id ID) partRef(set, part int) object.Ref {
	return cluster.Secrets.Ref(id.Namespace, fmt.Sprintf("%s%s.%d.%d", setPrefix, id.Name, set, part))
}

func (a App) storeSet(ctx context.Context, set int, s snapshot) error {
	chunks := slices.Collect(slices.Chunk(pack(s), partSize))
	for i, chunk := range chunks {
		part := a.partRef(set, i+1).Object()
		part.Set(a.label(), "metadata", "labels", historyOf)
		part.Set(strconv.Itoa(len(chunks)), "metadata", "annotations", domain+"parts")
		part["type"], part["data"] = setType, map[string]any{"set": base64.StdEncoding.EncodeToString(chunk)}
		if _, err := a.Client.Apply(ctx, cluster.Secrets, part, cluster.ApplyOptions{Manager: owner.Update, Force: true}); err != nil {
			return cluster.Explain(part.Ref(), "write the app's history", err)
		}
	}
	return nil
}

func (a App) loadSet(ctx context.Context, set int) (s snapshot, err error) {
	var parts []object.Object
	for count := 1; len(parts) < count; {
		part, err := a.Client.Require(ctx, cluster.Secrets, a.partRef(set, len(parts)+1))
		if err != nil {
			return s, fmt.Errorf("read the set of revision %d: %w", set, err)
		}
		count, _ = strconv.Atoi(part.Text("metadata", "annotations", domain+"parts")) // if that is wrong, so is the checksum
		parts = append(parts, part)
	}
	if err := unpack(&s, "set", parts...); err != nil {
		return s, fmt.Errorf("the set of revision %d is damaged: %w", set, err)
	}
	return s, nil
}

// dropSets deletes the stored sets that none of revisions has.
func (a App) dropSets(ctx context.Context, revisions []Revision) error {
	parts, err := a.Client.List(ctx, cluster.Secrets, cluster.ListOptions{
		Namespace: a.Namespace, LabelSelector: historyOf + "=" + a.label(), MetadataOnly: true,
	})
	if err != nil {
		return fmt.Errorf("list the history of app %s: %w", a.ID, err)
	}
	for _, part := range parts {
		numbers, isPart := strings.CutPrefix(part.Ref().Name, setPrefix+a.Name+".")
		isUsed := func(r Revision) bool { return strings.HasPrefix(numbers, strconv.Itoa(r.Number)+".") }
		if isPart && !slices.ContainsFunc(revisions, isUsed) {
			if _, err := a.Client.Delete(ctx, cluster.Secrets, part, cluster.DeleteOptions{}); err != nil {
				return cluster.Explain(part.Ref(), "delete", err)
			}
		}
	}
	return nil
}
