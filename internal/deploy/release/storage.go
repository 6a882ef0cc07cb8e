package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	stored "helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

// A History is the revisions of a release, the oldest first.
type History []*Revision

// Latest returns nil if there is none.
func (h History) Latest() *Revision {
	if len(h) == 0 {
		return nil
	}
	return h[len(h)-1]
}

// endsWith reports that a revision, which may be nil, is still the latest, and has the same status.
func (h History) endsWith(revision *Revision) bool {
	latest := h.Latest()
	if latest == nil || revision == nil {
		return latest == revision
	}
	return latest.Version == revision.Version && latest.Info.Status == revision.Info.Status
}

func (h History) find(number int) *Revision {
	if i := slices.IndexFunc(h, func(r *Revision) bool { return r.Version == number }); i >= 0 {
		return h[i]
	}
	return nil
}

func isUninstalled(r *Revision) bool { return r.Info.Status == common.StatusUninstalled }

func (h History) isInstalled() bool { return h != nil && !isUninstalled(h.Latest()) }

// outcomes returns the history as the lifecycle sees it. Only a revision of Salt's counts as under way,
// since a wait for the Lease says nothing of any other.
func (h History) outcomes() (outcomes deploy.History) {
	for _, r := range h {
		each := deploy.Revision{Number: r.Version, Outcome: deploy.Failed, Digest: digestOfNumber(r.Version)}
		each.Time, each.Actor, each.Description = r.Info.LastDeployed, ActorOf(r), r.Info.Description
		switch status := r.Info.Status; {
		case status == common.StatusDeployed || status == common.StatusSuperseded:
			each.Outcome = deploy.Succeeded
		case isUninstalled(r):
			each.Outcome = deploy.Uninstalled
		case status.IsPending() && r.Labels[leased] != "":
			each.Outcome = deploy.Deploying
		}
		outcomes = append(outcomes, each)
	}
	return outcomes
}

// digestOfNumber makes each revision differ from all others, as it does for `helm rollback`.
func digestOfNumber(number int) string { return strconv.Itoa(number) }

// inForce returns the revisions whose objects may exist: the last that is deployed, and all since.
func (h History) inForce() History {
	for i, each := range slices.Backward(h) {
		if isUninstalled(each) {
			return h[i+1:]
		}
		if each.Info.Status == common.StatusDeployed {
			return h[i:]
		}
	}
	return h
}

// beyond returns the oldest revisions, without which some number would be left. As with Helm, the deployed one stays.
func (h History) beyond(number int) History {
	deployed := h.deployed()
	others := slices.DeleteFunc(slices.Clone(h), func(r *Revision) bool { return r == deployed })
	return others[:min(max(len(h)-number, 0), len(others))]
}

// deployed returns the good revision that is in force, or nil.
func (h History) deployed() *Revision {
	if inForce := h.inForce(); len(inForce) > 0 && inForce[0].Info.Status == common.StatusDeployed {
		return inForce[0]
	}
	return nil
}

func revisionsIn(found []stored.Releaser) (history History) {
	for _, each := range found {
		if r, is := each.(*Revision); is && r.Info != nil && r.Chart != nil && r.Chart.Metadata != nil {
			history = append(history, r)
		}
	}
	slices.SortFunc(history, func(a, b *Revision) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), a.Version-b.Version)
	})
	return history
}

func (r Release) loadHistory(ctx context.Context) (History, error) {
	store, secrets, err := openStorage(ctx, r.Client, r.Namespace)
	if err != nil {
		return nil, err
	}
	found, err := store.History(r.Name)
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, fmt.Errorf("read the history of release %s: %w",
			r, kube.WithoutURL(cmp.Or(errors.Unwrap(err), err)))
	}
	history := revisionsIn(found)
	if len(history) < secrets.listed {
		return nil, fmt.Errorf("one of the Secrets sh.helm.release.v1.%s.v* in %s is damaged; delete it",
			r.Name, r.Namespace)
	}
	for _, revision := range history {
		r.Client.Secrets().LearnValues(revision.Config)
		r.Client.Secrets().LearnValues(revision.Chart.Values)
	}
	return history, nil
}

// List returns the latest revision of each release in a namespace or, with "", in all.
func List(ctx context.Context, c *kube.Client, namespace string) (latest []*Revision, err error) {
	store, _, err := openStorage(ctx, c, namespace)
	if err != nil {
		return nil, err
	}
	found, err := store.ListReleases()
	if err != nil {
		return nil, fmt.Errorf("list the releases: %w", kube.WithoutURL(cmp.Or(errors.Unwrap(err), err)))
	}
	all := revisionsIn(found)
	for i, each := range all {
		isLatest := i+1 == len(all) || all[i+1].Name != each.Name || all[i+1].Namespace != each.Namespace
		if isLatest && !isUninstalled(each) {
			latest = append(latest, each)
		}
	}
	return latest, nil
}

// create stores a pending revision. That is Helm's lock: of two writers, one finds the number taken.
func (r Release) create(ctx context.Context, next *Revision) error {
	return r.write(ctx, next, func(store *storage.Storage) error {
		err := store.Create(next)
		if errors.Is(err, driver.ErrReleaseExists) {
			return deploy.ErrChanged
		}
		return err
	})
}

// mark stores a revision's new status. description may be empty, to keep the old one.
func (r Release) mark(ctx context.Context, revision *Revision, status common.Status, description string) error {
	delete(revision.Labels, leased)
	revision.SetStatus(status, cmp.Or(description, revision.Info.Description))
	if status == common.StatusUninstalling {
		revision.Info.Deleted = time.Now()
	}
	return r.write(ctx, revision, func(store *storage.Storage) error { return store.Update(revision) })
}

// purge removes the latest revision last, so that the next run can finish.
func (r Release) purge(ctx context.Context, history History) error {
	for _, revision := range history {
		err := r.write(ctx, revision, func(store *storage.Storage) error {
			_, err := store.Delete(r.Name, revision.Version)
			return err
		})
		if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
			return err
		}
	}
	return nil
}

func (r Release) write(ctx context.Context, revision *Revision, change func(*storage.Storage) error) error {
	if err := lease.Check(ctx); err != nil {
		return err
	}
	store, _, err := openStorage(ctx, r.Client, r.Namespace)
	if err == nil {
		err = change(store)
	}
	if err != nil {
		return fmt.Errorf("store revision %d of release %s: %w", revision.Version, r, err)
	}
	return nil
}

// secrets is what Helm's driver keeps its records in. Writes go through the
// client, which recovers lost replies, and outlast the call's context, so that a revision is still ended.
type secrets struct {
	typed.SecretInterface
	ctx       context.Context
	client    *kube.Client
	namespace string
	// listed counts what the driver has got, as it passes over a record that it cannot decode.
	listed int
}

func openStorage(ctx context.Context, c *kube.Client, namespace string) (*storage.Storage, *secrets, error) {
	clientset, err := c.Clientset(string(owner.Helm))
	if err != nil {
		return nil, nil, err
	}
	s := &secrets{SecretInterface: clientset.CoreV1().Secrets(namespace), ctx: ctx, client: c, namespace: namespace}
	return storage.Init(driver.NewSecrets(s)), s, nil
}

func (s *secrets) List(_ context.Context, opts metav1.ListOptions) (*corev1.SecretList, error) {
	list, err := s.list(opts)
	if err == nil {
		list.Items = slices.DeleteFunc(list.Items, func(item corev1.Secret) bool { return item.Type == recordType })
		s.listed = len(list.Items)
	}
	return list, err
}

// usualRevisions is how many the helm program keeps.
const usualRevisions = 10

func (s *secrets) list(opts metav1.ListOptions) (*corev1.SecretList, error) {
	selector, err := labels.Parse(opts.LabelSelector)
	if err != nil {
		return nil, err
	}
	ofHelm := labels.Set{"owner": "helm"} // which each of the driver's selectors has
	found, isSettled := s.client.ListShared(s.ctx, kube.Secrets, s.namespace, ofHelm, selector, usualRevisions)
	if !isSettled {
		return s.SecretInterface.List(s.ctx, opts)
	}
	list := &corev1.SecretList{Items: make([]corev1.Secret, len(found))}
	for i, each := range found {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(each, &list.Items[i]); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (s *secrets) Create(ctx context.Context, secret *corev1.Secret, _ metav1.CreateOptions) (*corev1.Secret, error) {
	secret.Namespace = s.namespace
	return kube.WriteTyped(ctx, s.client.Create, kube.Secrets, secret, string(owner.Helm))
}

func (s *secrets) Update(ctx context.Context, secret *corev1.Secret, _ metav1.UpdateOptions) (*corev1.Secret, error) {
	secret.Namespace = s.namespace
	return kube.WriteTyped(ctx, s.client.Replace, kube.Secrets, secret, string(owner.Helm))
}

func (s *secrets) Delete(ctx context.Context, name string, _ metav1.DeleteOptions) error {
	_, err := s.client.Delete(ctx, kube.Secrets, kube.Secrets.Ref(s.namespace, name).Object(), kube.DeleteOptions{})
	return err
}
