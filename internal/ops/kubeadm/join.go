package kubeadm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
)

// adminConfig is where kubeadm leaves a control plane's kubeconfig.
const adminConfig = "/etc/kubernetes/admin.conf"

// JoinParams are what `kubeadm join` needs. Token is empty if there is none.
type JoinParams struct{ Endpoint, Token, CAHash string }

// Join returns the parameters for the cluster of $KUBECONFIG or, without that, of this control plane. With create it
// makes a token if there is no usable one.
func Join(ctx context.Context, create bool) (params JoinParams, err error) {
	kubeconfig := cmp.Or(os.Getenv("KUBECONFIG"), adminConfig)
	if params.Endpoint, params.CAHash, err = identify(kubeconfig); err != nil {
		return params, fmt.Errorf("%s: %w", kubeconfig, err)
	}
	tokens, err := Run(ctx, "token", "list", "--kubeconfig", kubeconfig)
	for _, row := range Table(tokens) {
		canJoin := strings.Contains(row["usages"], "authentication") && strings.Contains(row["usages"], "signing")
		if canJoin && row["ttl"] != "<invalid>" { // which is how kubeadm prints an expired token
			params.Token = row["token"]
		}
	}
	if err == nil && params.Token == "" && create {
		params.Token, err = Run(ctx, "token", "create", "--kubeconfig", kubeconfig)
	}
	return params, err
}

func identify(kubeconfig string) (endpoint, caHash string, err error) {
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	if err != nil {
		return "", "", err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return "", "", err
	}
	if err := rest.LoadTLSFiles(config); err != nil {
		return "", "", err
	}
	authorities, err := cert.ParseCertsPEM(config.CAData)
	if err != nil {
		return "", "", err
	}
	sum := sha256.Sum256(authorities[0].RawSubjectPublicKeyInfo)
	return strings.TrimPrefix(config.Host, "https://"), fmt.Sprintf("sha256:%x", sum), nil
}
