// Package deployed finds apps and releases, for a caller to whom they are alike. It knows nothing of Salt.
package deployed

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// The kinds of a Target.
const (
	App     = "app"
	Release = "release"
)

// A Target is an app or a release, which need not exist.
type Target struct {
	Kind string
	deploy.ID
}

func (t Target) String() string { return t.Kind + " " + t.ID.String() }

// Lifecycle returns the target's, for what needs no source.
func (t Target) Lifecycle(opts deploy.Options) deploy.Lifecycle {
	if opts.ID = t.ID; t.Kind == App {
		return app.App{Options: opts}.Lifecycle()
	}
	return release.Release{Options: opts}.Lifecycle()
}

// OfSecret returns the target whose record a Secret is part of. It goes by the Secret's address alone,
// since what is in one may claim any name and namespace.
func OfSecret(secret object.Ref) (t Target, isRecord bool) {
	t = Target{App, deploy.ID{Namespace: secret.Namespace, Name: app.NameOfRecord(secret.Name)}}
	if t.Name == "" {
		t.Kind, t.Name = Release, release.NameOfRecord(secret.Name)
	}
	return t, t.Name != "" && t.Check() == nil
}

// List returns the targets that have a record in a namespace or, with "", in any.
func List(ctx context.Context, c *kube.Client, namespace string) ([]Target, error) {
	return list(ctx, c, kube.ListOptions{Namespace: namespace})
}

func list(ctx context.Context, c *kube.Client, opts kube.ListOptions) (all []Target, err error) {
	opts.MetadataOnly = true
	secrets, err := c.List(ctx, kube.Secrets, opts)
	for _, secret := range secrets {
		if t, isRecord := OfSecret(secret.Ref()); isRecord {
			all = append(all, t)
		}
	}
	slices.SortFunc(all, func(a, b Target) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(all), kube.ExplainList(kube.Secrets, err)
}

// Find returns the one target that has the ID of opts.
func Find(ctx context.Context, opts deploy.Options) (found Target, err error) {
	for _, kind := range []string{App, Release} {
		t := Target{kind, opts.ID}
		record, err := t.Lifecycle(opts).Store.Load(ctx, opts, deploy.Goal{AsStored: true})
		switch {
		case err != nil:
			return found, err
		case record.State().IsAbsent && record.Controls().Suspension == nil:
		case found.Kind != "":
			return found, fmt.Errorf("%s is both an app and a release; say which, with kind=app or kind=release", opts.ID)
		default:
			found = t
		}
	}
	if found.Kind == "" {
		err = fmt.Errorf("app or release %s %w; kubernetes.overview lists each with its 'namespace'", opts.ID, kube.ErrAbsent)
	}
	return found, err
}
