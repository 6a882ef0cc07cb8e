// Package kubeadm runs the kubeadm program, without a shell, and reads what it prints. It knows nothing of Salt.
package kubeadm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
)

// Run returns kubeadm's output.
func Run(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "kubeadm", args...)
	command.Stderr = &stderr
	output, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("kubeadm not found on PATH")
	case err != nil:
		return "", fmt.Errorf("kubeadm: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	default:
		return strings.TrimRight(string(output), " \n"), nil
	}
}

var heading = regexp.MustCompile(`\S+( \S+)*`)

// Table reads the rows under a line of headings, which become keys in lower
// case. It goes by position, since a cell may hold any number of spaces.
func Table(output string) (rows []map[string]string) {
	header, body, _ := strings.Cut(output, "\n")
	columns := heading.FindAllStringIndex(header, -1)
	for line := range strings.Lines(body) {
		row, rest := map[string]string{}, []rune(line)
		for _, column := range slices.Backward(columns) {
			start := min(column[0], len(rest))
			key := strings.ToLower(header[column[0]:column[1]])
			row[key], rest = strings.TrimSpace(string(rest[start:])), rest[:start]
		}
		rows = append(rows, row)
	}
	return rows
}

// Pulled returns the images that `config images pull` says it pulled.
func Pulled(output string) []string {
	images := []string{}
	for line := range strings.Lines(output) {
		if image, found := strings.CutPrefix(line, "[config/images] Pulled "); found {
			images = append(images, strings.TrimSpace(image))
		}
	}
	return images
}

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
