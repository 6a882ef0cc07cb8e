package diagnose

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/mask"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/pod"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// podSecrets are the Secrets that a Pod could print.
type podSecrets struct {
	read []object.Object
	// unreadable names one whose values cannot be hidden.
	unreadable string
}

// secretNames are where a Pod names Secrets.
var secretNames = []object.Path{
	{"spec", object.Every, object.Every, "env", object.Every, "valueFrom", "secretKeyRef", "name"},
	{"spec", object.Every, object.Every, "envFrom", object.Every, "secretRef", "name"},
	{"spec", "volumes", object.Every, "secret", "secretName"},
	{"spec", "volumes", object.Every, "projected", "sources", object.Every, "secret", "name"},
}

func (d Doctor) learnSecrets(ctx context.Context, of object.Object) (own podSecrets) {
	var names []string
	for _, path := range secretNames {
		path.Visit(of, func(parent map[string]any, key string) { names = append(names, fmt.Sprint(parent[key])) })
	}
	slices.Sort(names)
	secrets := cluster.ResourceOf(registry.For(registry.Secret))
	for _, name := range slices.Compact(names) {
		secret, err := d.Client.Get(ctx, secrets, secrets.Ref(of.Ref().Namespace, name))
		if err != nil {
			own.unreadable = name
		}
		d.Secrets.Learn(secret)
		own.read = append(own.read, secret)
	}
	return own
}

func (s podSecrets) hideShort(line string) string {
	if !strings.HasPrefix(line, logMargin) {
		return line
	}
	for _, secret := range s.read {
		line = mask.ShortValues(secret, line)
	}
	return line
}

const logMargin = "  | "

var colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// log returns the last that a container said, under a heading.
func (d Doctor) log(ctx context.Context, f ready.Fault, own podSecrets) []string {
	if !f.HasLog {
		return nil
	}
	if own.unreadable != "" {
		return []string{fmt.Sprintf("Its log is left out, since the Secret %s cannot be read in order to hide it", own.unreadable)}
	}
	opts := corev1.PodLogOptions{Container: f.Container, Previous: f.Previous, TailLines: new(int64(maxLog))}
	data, err := pod.Logs(ctx, d.Client, f.Pod.Ref(), opts)
	text := strings.TrimRight(string(data), "\n")
	// The kubelet answers this, with a status of 200, if it has removed the container.
	if text == "" || strings.HasPrefix(text, "unable to retrieve container logs") {
		text = strings.TrimSpace(f.LastWords)
	}
	if text == "" && err != nil {
		return []string{"Its log cannot be read: " + oneLine(err.Error())}
	}
	lines := []string{"Its log ends:"}
	if f.Previous {
		lines[0] = "The log of its previous run ends:"
	}
	all := slices.Collect(strings.Lines(colour.ReplaceAllString(text, "")))
	for _, line := range all[max(len(all)-maxLog, 0):] {
		lines = append(lines, logMargin+strings.TrimRight(line, "\r\n"))
	}
	if len(all) == 0 {
		return nil
	}
	return lines
}
