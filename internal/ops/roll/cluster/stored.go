package cluster

import (
	"context"
	"errors"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Name is that of the ConfigMap which holds a roll's record and its lock. They are one object, so that nobody
// can write the record after losing the lock.
const Name = "salt-roll-nodes"

// LockDuration is how long a lock lasts without being renewed.
const LockDuration = time.Minute

var (
	configMaps = kube.ResourceOf(registry.For(registry.ConfigMap))
	// StoredRef is the ConfigMap's address. It is fixed, or two rolls could miss each other.
	StoredRef   = configMaps.Ref(metav1.NamespaceSystem, Name)
	errLockLost = errors.New("another process has taken the roll over, or has ended it")
)

// Stored is the roll that the cluster holds. It is the zero value if there is none.
type Stored struct {
	Version string `json:"version"`
	Record  string `json:"record"`
	// Holder is empty if the lock was freed.
	Holder string `json:"holder,omitempty"`
	// Age is the time since the lock was renewed, by the server's clock.
	Age time.Duration `json:"age,omitempty"`
}

func (s *server) stored(ctx context.Context) (Stored, error) {
	live, err := s.client.Find(ctx, configMaps, StoredRef)
	if live == nil {
		return Stored{}, err
	}
	renewed, _ := time.Parse(time.RFC3339, live.Text("data", "renewed")) // one that is malformed has run out
	return Stored{live.Version(), live.Text("data", "record"), live.Text("data", "holder"), s.client.Since(renewed)}, nil
}

// write stores the request's record over live, or in a new object if that is nil.
func (s *server) write(ctx context.Context, live object.Object, holder string) error {
	send := s.client.Replace
	if live == nil {
		live, send = StoredRef.Object(), s.client.Create
	}
	serial, _ := strconv.Atoi(live.Text("data", "serial")) // which a new one lacks
	if s.Record != "" && (s.Serial >= serial || live.Text("data", "holder") != s.Holder) {
		live.Set(s.Record, "data", "record")
		live.Set(strconv.Itoa(s.Serial), "data", "serial")
	}
	now := time.Now()
	live.Set(now.Add(s.client.Since(now)).UTC().Format(time.RFC3339), "data", "renewed")
	live.Set(holder, "data", "holder")
	_, err := send(ctx, configMaps, live, s.manager())
	return kube.Explain(StoredRef, "write", err)
}

func (s *server) claim(ctx context.Context) error {
	const refusal = "another roll has begun meanwhile"
	return kube.RetryOnConflict(ctx, func() error {
		live, err := s.client.Find(ctx, configMaps, StoredRef)
		if err != nil {
			return err
		}
		if live.Version() != s.Version && live.Text("data", "holder") != s.Holder {
			return errors.New(refusal)
		}
		return s.write(ctx, live, s.Holder)
	})
}

// whileHolder gives act the stored roll, unless it is another holder's by now.
func (s *server) whileHolder(ctx context.Context, act func(live object.Object) error) error {
	return kube.RetryOnConflict(ctx, func() error {
		live, err := s.client.Find(ctx, configMaps, StoredRef)
		if err != nil {
			return err
		}
		if s.Holder == "" || live.Text("data", "holder") != s.Holder {
			return errLockLost
		}
		return act(live)
	})
}

func (s *server) asHolder(operation func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		return s.whileHolder(ctx, func(object.Object) error { return operation(ctx) })
	}
}

func (s *server) save(ctx context.Context) error {
	return s.whileHolder(ctx, func(live object.Object) error { return s.write(ctx, live, s.Holder) })
}

func (s *server) unlock(ctx context.Context) error {
	return s.whileHolder(ctx, func(live object.Object) error { return s.write(ctx, live, "") })
}

func (s *server) finish(ctx context.Context) error {
	return s.whileHolder(ctx, func(live object.Object) error {
		if err := s.unlockKured(ctx); err != nil {
			return err
		}
		_, err := s.client.Delete(ctx, configMaps, live, kube.DeleteOptions{IfUnchanged: true})
		return kube.Explain(StoredRef, "delete", err)
	})
}
