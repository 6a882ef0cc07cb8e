package roll

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
)

// A Step is where a Node stands, or what an Event is about.
type Step string

// The steps of a Node, in order.
const (
	Cordon    Step = "cordon"
	Drain     Step = "drain"
	Apply     Step = "apply"
	Reboot    Step = "reboot"
	Ready     Step = "ready"
	Workloads Step = "workloads"
	Check     Step = "check"
	Done      Step = "done"
)

// What else an Event can be about.
const (
	Started  Step = "started"
	Waiting  Step = "waiting"
	Failed   Step = "failed"
	Stopped  Step = "stopped"
	Finished Step = "finished"
)

var order = []Step{Cordon, Drain, Apply, Reboot, Ready, Workloads, Check, Done}

func (s Step) isAfter(other Step) bool { return slices.Index(order, s) > slices.Index(order, other) }

// format is that of a Record. A release that changes it must still read this one.
const format = 1

// A Record is what the cluster keeps of an unfinished roll. Anybody who may read it learns no secret: it has no
// message from a machine, and of the arguments only Command and a slow hash.
type Record struct {
	Format  int       `json:"format"`
	ID      string    `json:"id"`
	Command string    `json:"command"`
	Digest  string    `json:"digest"`
	Started time.Time `json:"started"`
	// Nodes are those that have begun.
	Nodes map[string]Progress `json:"nodes"`
}

// Progress is the record of one Node. A step is recorded before it begins.
type Progress struct {
	Minion    string `json:"minion"`
	Batch     int    `json:"batch"`
	Step      Step   `json:"step"`
	HasFailed bool   `json:"failed,omitempty"`

	// Workloads and Excused, the daemons that were not ready, are as they were before the drain.
	Workloads []node.Workload `json:"workloads,omitempty"`
	Excused   []string        `json:"excused,omitempty"`
	// IsTouched says that the machine may have been changed.
	IsTouched bool `json:"touched,omitempty"`
	// Job is the ID of the work, from before it is sent.
	Job string `json:"job,omitempty"`
	// Before is set from before a reboot is ordered.
	Before *Boot `json:"before,omitempty"`

	Evicted       int       `json:"evicted,omitempty"`
	Changes       int       `json:"changes,omitempty"`
	IsRebooted    bool      `json:"rebooted,omitempty"`
	StaysCordoned bool      `json:"staysCordoned,omitempty"`
	Started       time.Time `json:"started"`
	Ended         time.Time `json:"ended,omitzero"`
}

// A Boot has what a reboot replaces.
type Boot struct {
	OfNode     string   `json:"node"`
	OfMachine  string   `json:"machine"`
	Containers []string `json:"containers,omitempty"`
}

func (p Progress) isUnderWay() bool { return p.Step != "" && p.Step != Done }

// hasRebooted reports a Node that has gone down, or has come back, since its reboot was ordered.
func (p Progress) hasRebooted(nodes []node.Summary, name string) bool {
	return p.Before != nil && slices.ContainsFunc(nodes, func(n node.Summary) bool {
		return n.Name == name && (n.IsDown() || n.BootID != p.Before.OfNode)
	})
}

// resumed returns where a new process goes on. Time has passed, so the Node is drained again before its machine
// is touched, and checked again before it takes Pods. hasNewWork says that the states would change something.
func (p Progress) resumed(hasNewWork bool) Progress {
	switch {
	case p.HasFailed && p.Step.isAfter(Apply) && hasNewWork:
		// The user has mended the states, because of what a later step found.
		p.Step, p.Job, p.Before = Drain, "", nil
	case p.Step == Apply:
		p.Step = Drain // and its job may still be running, even after a timeout
	case p.Step.isAfter(Ready):
		p.Step = Ready
	}
	p.HasFailed = false
	return p
}

func newRecord(opts Options) Record {
	id := strings.ToLower(rand.Text()[:10])
	return Record{format, id, opts.Command, digestOf(opts.Identity, id), now(), map[string]Progress{}}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func digestOf(identity, salt string) string {
	const rounds = 100_000
	sum, _ := pbkdf2.Key(sha256.New, identity, []byte(cluster.Name+"/"+salt), rounds, sha256.Size) // the sizes are sound
	return hex.EncodeToString(sum)
}

func (o Options) parseRecord(text string) (record Record, err error) {
	switch err := json.Unmarshal([]byte(text), &record); {
	case record.Format > format:
		return record, fmt.Errorf("%s is of a later release of saltext-k8s-bridge", cluster.StoredRef)
	case err != nil || record.Format < 1 || record.Nodes == nil:
		return record, fmt.Errorf("%s is damaged; `%s` deletes it", cluster.StoredRef, o.AbandonCommand)
	}
	return record, nil
}

func (r Record) namesUnderWay() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.Nodes)), func(name string) bool { return !r.Nodes[name].isUnderWay() })
}

func (r *run) progress(t *target) Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record.Nodes[t.Name]
}

// note changes a Node's progress in memory. The next save stores it.
func (r *run) note(t *target, change func(*Progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.record.Nodes[t.Name]
	change(&p)
	if r.record.Nodes[t.Name] = p; p.Step == "" {
		delete(r.record.Nodes, t.Name)
	}
}

// withRecord returns a request that stores the record as it is now.
func (r *run) withRecord(operation cluster.Operation) cluster.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	text, _ := json.Marshal(r.record) // it has only plain data
	r.serial++
	return cluster.Request{Operation: operation, Record: string(text), Serial: r.serial}
}

// save also proves that this process still holds the lock, so it stands before whatever touches a machine.
func (r *run) save(ctx context.Context) error {
	_, err := r.ask(ctx, r.withRecord(cluster.Save))
	return err
}
