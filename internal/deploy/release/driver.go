package release

import (
	"context"

	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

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
	list, err := s.SecretInterface.List(s.ctx, opts)
	if err == nil {
		s.listed = len(list.Items)
	}
	return list, err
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
