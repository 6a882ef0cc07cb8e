// Package app deploys a set of objects as one thing. It adds to the engine an
// inventory and a history, both kept in the cluster. It knows nothing of Salt.
package app

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/podlogs"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// maxName leaves room for what the names of an app's Secrets add.
const maxName = 200

// An ID names an app. Namespace is that of its record.
type ID struct{ Namespace, Name string }

func (id ID) String() string { return id.Namespace + "/" + id.Name }

// Check refuses an ID that cannot be part of a Secret's name.
func (id ID) Check() error {
	if len(id.Name) > maxName || validation.IsDNS1123Subdomain(id.Name) != nil {
		return fmt.Errorf("'%.80s' cannot name an app or a group: use up to %d lower-case letters, digits, '-' and '.', with a letter or digit at each end", id.Name, maxName)
	}
	if validation.IsDNS1123Label(id.Namespace) != nil {
		return fmt.Errorf("'%.80s' is not the name of a namespace", id.Namespace)
	}
	return nil
}

// label is the ID of the app's ApplySet, which the convention derives from its parent.
func (id ID) label() string {
	parent := id.recordRef()
	sum := sha256.Sum256([]byte(strings.Join([]string{parent.Name, parent.Namespace, parent.Kind, ""}, ".")))
	return "applyset-" + base64.RawURLEncoding.EncodeToString(sum[:]) + "-v1"
}

func (id ID) manager() owner.Manager { return owner.OfApp(id.Namespace, id.Name) }

func (id ID) owns(o object.Object) bool { return setOf(o) == id.label() }

func setOf(o object.Object) string { return o.Text("metadata", "labels", owner.PartOf) }

// A Waiter holds a call's wishes about waiting, and its timeout.
type Waiter interface {
	engine.Waiter
	// Bounded runs the engine within the timeout.
	Bounded(ctx context.Context, run func(context.Context) (engine.Report, error)) (engine.Report, error)
	// Ready and Gone wait only if the call asks for that.
	Ready(ctx context.Context, report engine.Report) error
	Gone(ctx context.Context, report engine.Report) error
	// Left is what remains of the timeout, or 0 if there is none.
	Left() time.Duration
	// Afresh returns the waiter of a rollback: it has the whole timeout, and none of the call's criteria.
	Afresh() Waiter
	// ForHooks returns one that has none of the call's criteria, which are about the set's own objects.
	ForHooks() engine.Waiter
	// Waits reports whether the call asks to wait.
	Waits() bool
	// ConfirmSource fails unless the files that the set was made from were all that there were. It must precede a deletion.
	ConfirmSource(ctx context.Context) (hasWaited bool, err error)
}

// An Actor is who runs a call.
type Actor struct {
	Minion string `json:"minion"`
	User   string `json:"user,omitempty"`
	Job    string `json:"job,omitempty"`
}

// Holder names the actor in a Lease.
func (a Actor) Holder() string { return strings.TrimSpace(a.Minion + " " + a.Job) }

// An App is one call's handle on an app, which need not exist.
type App struct {
	ID
	Client *kube.Client
	// Engine has the options that tie the engine to the call.
	Engine engine.Options
	Waiter Waiter
	Actor  Actor
	// PruneData lets Namespaces, CRDs, volumes and claims be deleted.
	PruneData bool
	// SkipHooks runs none.
	SkipHooks bool
	// Waiting is told whose Lease is being waited for.
	Waiting func(holder string)
	// Logs is given what the Pods say that ask for that.
	Logs func(podlogs.Lines)
}

// A Result says what a call did to an app, or would do.
type Result struct {
	// Revision is the app's latest, or 0.
	Revision int
	// Restores is the revision that a rollback returns to, or 0.
	Restores int
	Applied  engine.Report
	Deleted  engine.Report
	// Released are objects that stay in the cluster, but are no longer the app's.
	Released []object.Ref
	// Hooks lists those that were run, in order.
	Hooks []string
	// Remarks say what stays or is awaited, and why.
	Remarks []string
	// IsRemoved says that the app is deleted, even if none of its objects is.
	IsRemoved bool
	// IsUndecided says that a preview cannot tell whether an awaited object will come.
	IsUndecided bool
	// Rollback is what was done after a failure, or nil.
	Rollback *Result
}

// exclusively runs write while it holds the app's Lease, and tells it whether another held that first.
func (a App) exclusively(ctx context.Context, write func(ctx context.Context, hasWaited bool) error) error {
	held, l, err := lease.Acquire(ctx, a.Client, a.leaseRef(), lease.Options{Holder: a.Actor.Holder(), Timeout: a.Waiter.Left(), Waiting: a.Waiting})
	if err != nil {
		return a.explainHome(err)
	}
	err = lease.Explain(held, write(held, l.HasWaited()))
	parent, failed := a.Client.Get(ctx, kube.Secrets, a.recordRef())
	l.Release(parent == nil && failed == nil)
	return err
}

// explainHome words a failure to create the Lease.
func (a App) explainHome(err error) error {
	if apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) {
		return fmt.Errorf("the namespace '%s' is not found; an app keeps its record there, so it must exist or be in the source", a.Namespace)
	}
	return err
}

// engine returns the options that all of an app's runs of the engine share.
func (a App) engine() engine.Options {
	opts := a.Engine
	opts.Namespace, opts.Manager, opts.Between, opts.Owns = a.Namespace, a.manager(), a.Waiter, a.owns
	return opts
}

func (a App) hide(masks kapp.Masks) {
	if masks != nil {
		a.Client.Secrets().HideAlso(masks.Fields)
	}
}
