package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
)

// kured reboots Nodes on its own, and keeps its lock in an annotation of its DaemonSet. A roll holds that lock
// too, or kured would reboot a machine as soon as an upgrade asks for it.
const kuredAnnotation = "weave.works/kured-node-lock"

// A kuredEntry is one holder. TTL is in nanoseconds, and 0 never runs out.
type kuredEntry struct {
	NodeID  string        `json:"nodeID"`
	Created time.Time     `json:"created"`
	TTL     time.Duration `json:"TTL"`
}

// A kuredValue has both forms of the lock: an entry, and the list that kured reads with --concurrency above 1.
type kuredValue struct {
	kuredEntry
	MaxOwners int          `json:"maxOwners,omitempty"`
	Locks     []kuredEntry `json:"locks,omitempty"`
}

type kuredLock struct {
	set         object.Object
	annotation  string
	concurrency int
}

func (s *server) kuredLocks(ctx context.Context) (locks []kuredLock, err error) {
	sets, err := s.client.List(ctx, node.DaemonSets, kube.ListOptions{})
	for _, set := range sets {
		if lock, isKured := kuredLockOf(set); isKured {
			locks = append(locks, lock)
		}
	}
	return locks, kube.ExplainList(node.DaemonSets, err)
}

// kuredLockOf knows kured by its image, or by the lock itself.
func kuredLockOf(set object.Object) (lock kuredLock, isKured bool) {
	lock = kuredLock{set, kuredAnnotation, 1}
	for _, container := range set.Items("spec", "template", "spec", "containers") {
		if name, _, _ := strings.Cut(path.Base(container.Text("image")), ":"); strings.TrimSuffix(name, "@sha256") == "kured" {
			lock.annotation = cmp.Or(kuredOption(container, "lock-annotation"), kuredAnnotation)
			concurrency, _ := strconv.Atoi(kuredOption(container, "concurrency")) // it is 1 by default
			lock.concurrency = max(concurrency, 1)
			return lock, true
		}
	}
	return lock, lock.value() != ""
}

// kuredOption reads a flag, or else its environment variable.
func kuredOption(container object.Object, name string) string {
	command, _ := container["command"].([]any)
	arguments, _ := container["args"].([]any)
	words := slices.Concat(command, arguments)
	for i, word := range words {
		if value, isJoined := strings.CutPrefix(fmt.Sprint(word), "--"+name+"="); isJoined {
			return value
		} else if word == "--"+name && i+1 < len(words) {
			return fmt.Sprint(words[i+1])
		}
	}
	for _, variable := range container.Items("env") {
		if variable.Text("name") == "KURED_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_")) {
			return variable.Text("value")
		}
	}
	return ""
}

func (l kuredLock) value() string { return l.set.Text("metadata", "annotations", l.annotation) }

// holders leaves out those whose time has run out. A value that cannot be read stops kured, and so counts.
func (l kuredLock) holders(c *kube.Client) (names []string) {
	var value kuredValue
	if l.value() != "" && json.Unmarshal([]byte(l.value()), &value) != nil {
		return []string{"an annotation that cannot be read"}
	}
	for _, entry := range append(value.Locks, value.kuredEntry) {
		if entry.NodeID != "" && (entry.TTL <= 0 || c.Since(entry.Created) < entry.TTL) {
			names = append(names, entry.NodeID)
		}
	}
	return slices.Compact(names)
}

func (l kuredLock) otherHolder(c *kube.Client) string {
	others := slices.DeleteFunc(l.holders(c), func(name string) bool { return name == Name })
	if len(others) == 0 {
		return ""
	}
	return fmt.Sprintf("kured's lock on %s is held by %s", l.set.Ref(), strings.Join(others, ", "))
}

func (s *server) setKuredLock(ctx context.Context, l kuredLock, value any) error {
	patch := object.Object{}
	patch.Set(l.set.Version(), "metadata", "resourceVersion")
	patch.Set(value, "metadata", "annotations", l.annotation)
	_, err := s.client.Merge(ctx, node.DaemonSets, l.set.Ref(), patch, Name)
	return kube.Explain(l.set.Ref(), "write kured's lock", err)
}

func (s *server) lockKured(ctx context.Context) error {
	locks, err := s.kuredLocks(ctx)
	for i := 0; i < len(locks) && err == nil && s.reply.Pending == ""; i++ {
		l := locks[i]
		if s.reply.Pending = l.otherHolder(s.client); l.holders(s.client) == nil {
			own := kuredEntry{NodeID: Name, Created: time.Now().UTC()}
			value, _ := json.Marshal(kuredValue{own, l.concurrency, slices.Repeat([]kuredEntry{own}, l.concurrency)})
			err = s.setKuredLock(ctx, l, string(value))
		}
	}
	return err
}

func (s *server) unlockKured(ctx context.Context) error {
	locks, err := s.kuredLocks(ctx)
	for i := 0; i < len(locks) && err == nil; i++ {
		if slices.Equal(locks[i].holders(s.client), []string{Name}) {
			err = s.setKuredLock(ctx, locks[i], nil)
		}
	}
	return err
}
