// Package cluster does the part of a roll that needs the API server, as requests that are short and can be
// repeated. So they can be sent to another machine, which may itself reboot between two of them. It takes no
// decision about the roll, and knows nothing of Salt.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
)

// An Operation says what a Request is for.
type Operation string

// The operations that only read.
const (
	// Survey returns Nodes, Unhealthy, Kured and the stored roll.
	Survey Operation = "survey"
	// Predict returns a Forecast for each of Nodes.
	Predict Operation = "predict"
	// Inspect returns the Health of each of Nodes.
	Inspect Operation = "inspect"
	// CountPods returns in Pending why the Workloads are not whole.
	CountPods Operation = "count_pods"
)

// The operations on the stored roll. All but Claim are for the lock's holder alone, as are those further down.
const (
	// Claim stores Record and takes the lock, unless the stored roll has changed since Version.
	Claim Operation = "claim"
	// Save renews the lock, and stores Record if there is one.
	Save Operation = "save"
	// Unlock frees the lock, and keeps the record.
	Unlock Operation = "unlock"
	// Finish frees kured's lock, and deletes the stored roll.
	Finish Operation = "finish"
)

// The operations on Nodes and on kured.
const (
	// LockKured takes kured's lock, or returns in Pending who has it.
	LockKured   Operation = "lock_kured"
	UnlockKured Operation = "unlock_kured"
	// Cordon cordons Nodes, and then returns the Workloads of each.
	Cordon Operation = "cordon"
	// Drain evicts for some seconds, and returns in Pending what remains.
	Drain Operation = "drain"
	// Uncordon undoes a cordon of this roll's, and no other. It returns the Nodes.
	Uncordon Operation = "uncordon"
)

// Protocol is the version of Request and Reply.
const Protocol = 1

// drainTime is how long one Drain goes on. After that the roll can see whether it is to stop.
const drainTime = 10 * time.Second

// A Request has the fields that its Operation needs.
type Request struct {
	Protocol  int       `json:"protocol"`
	Operation Operation `json:"operation"`
	// Roll is the ID of the roll, and Holder that of the process which runs it.
	Roll   string `json:"roll,omitempty"`
	Holder string `json:"holder,omitempty"`
	Record string `json:"record,omitempty"`
	// Serial orders the records of one holder, so that one which arrives late is dropped.
	Serial    int               `json:"serial,omitempty"`
	Version   string            `json:"version,omitempty"`
	Nodes     []string          `json:"nodes,omitempty"`
	Workloads []node.Workload   `json:"workloads,omitempty"`
	Drain     node.DrainOptions `json:"drain,omitzero"`
}

// A Reply has the fields that its Operation gives.
type Reply struct {
	// Error says why the request failed. It may be sent again if IsOutage.
	Error      string `json:"error,omitempty"`
	IsOutage   bool   `json:"outage,omitempty"`
	IsLockLost bool   `json:"lockLost,omitempty"`

	Nodes []node.Summary `json:"nodes,omitempty"`
	// Unhealthy is what the API server says of itself, unless that is "ok".
	Unhealthy string `json:"unhealthy,omitempty"`
	// Kured says who else holds kured's lock.
	Kured  string `json:"kured,omitempty"`
	Stored Stored `json:"stored,omitzero"`

	Forecasts map[string]node.Forecast   `json:"forecasts,omitempty"`
	Health    map[string]node.Health     `json:"health,omitempty"`
	Workloads map[string][]node.Workload `json:"workloads,omitempty"`
	Evicted   int                        `json:"evicted,omitempty"`
	Pending   string                     `json:"pending,omitempty"`
}

// Serve carries out a request.
func Serve(ctx context.Context, c *kube.Client, request Request) Reply {
	s := server{client: c, Request: request}
	if err := s.serve(ctx); err != nil {
		return Reply{Error: err.Error(), IsOutage: kube.IsOutage(err), IsLockLost: errors.Is(err, errLockLost)}
	}
	return s.reply
}

type server struct {
	Request
	client *kube.Client
	reply  Reply
}

func (s *server) serve(ctx context.Context) error {
	if s.Protocol != Protocol {
		return errors.New("the master and this minion have releases of saltext-k8s-bridge that cannot roll Nodes together")
	}
	operation := map[Operation]func(context.Context) error{
		Survey: s.survey, Predict: s.predict, Inspect: s.inspect, CountPods: s.countPods,
		Claim: s.claim, Save: s.save, Unlock: s.unlock, Finish: s.finish,
		LockKured: s.asHolder(s.lockKured), UnlockKured: s.asHolder(s.unlockKured),
		Cordon: s.asHolder(s.cordon), Drain: s.asHolder(s.drain), Uncordon: s.asHolder(s.uncordon),
	}[s.Operation]
	if operation == nil {
		return fmt.Errorf("the operation '%.40s' is unknown", s.Operation)
	}
	return operation(ctx)
}

func (s *server) survey(ctx context.Context) error {
	nodes, err := s.client.List(ctx, kube.Nodes, kube.ListOptions{})
	if err != nil {
		return kube.ExplainList(kube.Nodes, err)
	}
	for _, each := range nodes {
		s.reply.Nodes = append(s.reply.Nodes, node.Summarize(each))
	}
	if health := s.client.Health(ctx); health != "ok" {
		checks := slices.DeleteFunc(strings.Split(strings.TrimSpace(health), "\n"), func(line string) bool {
			return strings.HasPrefix(line, "[+]")
		})
		s.reply.Unhealthy = cmp.Or(strings.Join(checks, "; "), "no answer")
	}
	if s.reply.Stored, err = s.stored(ctx); err != nil {
		return err
	}
	locks, err := s.kuredLocks(ctx)
	for _, lock := range locks {
		s.reply.Kured = cmp.Or(s.reply.Kured, lock.otherHolder(s.client))
	}
	return err
}

func forEachNode[T any](names []string, of func(name string) (T, error)) (all map[string]T, err error) {
	all = map[string]T{}
	for i := 0; i < len(names) && err == nil; i++ {
		all[names[i]], err = of(names[i])
	}
	return all, err
}

func (s *server) predict(ctx context.Context) (err error) {
	s.reply.Forecasts, err = forEachNode(s.Nodes, func(name string) (node.Forecast, error) {
		return node.Predict(ctx, s.client, name, s.Drain)
	})
	return err
}

func (s *server) inspect(ctx context.Context) (err error) {
	s.reply.Health, err = forEachNode(s.Nodes, func(name string) (node.Health, error) {
		return node.Inspect(ctx, s.client, name)
	})
	return err
}

func (s *server) countPods(ctx context.Context) (err error) {
	s.reply.Pending, err = node.NewCensus(s.client).WhyNotWhole(ctx, s.Workloads)
	return err
}

// manager is a field manager of this roll alone. That tells its cordon from anybody else's, even from one that
// has replaced it.
func (s *server) manager() string { return Name + "-" + s.Roll }

func (s *server) cordon(ctx context.Context) (err error) {
	for _, name := range s.Nodes {
		if _, err := node.CordonAs(ctx, s.client, name, s.manager()); err != nil {
			return err
		}
	}
	census := node.NewCensus(s.client)
	s.reply.Workloads, err = forEachNode(s.Nodes, func(name string) ([]node.Workload, error) {
		return census.WorkloadsOn(ctx, name)
	})
	return err
}

func (s *server) uncordon(ctx context.Context) error {
	for _, name := range s.Nodes {
		_, after, err := node.Change(ctx, s.client, name, node.UncordonOwn(s.manager()))
		if err != nil {
			return err
		}
		s.reply.Nodes = append(s.reply.Nodes, node.Summarize(after))
	}
	return nil
}

func (s *server) drain(ctx context.Context) error {
	s.Drain.Timeout = drainTime
	for _, name := range s.Nodes {
		// Or the drain would cordon under another name, if somebody has uncordoned the Node.
		live, err := node.CordonAs(ctx, s.client, name, s.manager())
		if err != nil {
			return err
		}
		// Or a Node whose kubelet is dead would never get the reboot that may cure it.
		s.Drain.SkipOverdue = node.Summarize(live).IsDown()
		drained, err := node.Drain(ctx, s.client, name, s.Drain)
		s.reply.Evicted += len(drained.Evicted)
		if late, isLate := errors.AsType[*node.TimeoutError](err); isLate {
			s.reply.Pending = strings.Join(late.Remaining, "\n")
		} else if refusal, isRefused := errors.AsType[node.RefusalError](err); isRefused {
			return refusal
		} else if err != nil {
			return err
		}
	}
	return nil
}
