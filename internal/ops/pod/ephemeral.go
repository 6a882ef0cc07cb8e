package pod

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An ephemeral container cannot be removed, and whoever may read the Pod sees its command and its log. So the user's
// command runs as an exec in it, and its own command is keepAlive. That answers a first line of input, and ends when
// its input closes, which happens with our connection however the job ends. It waits a minute for the first line,
// unless the shell's read has no -t (status 2).
const keepAlive = `read -r -t 60 _ 2>/dev/null || { [ $? = 2 ] && read -r _; } && echo && read -r _; true`

const (
	startPoll     = 250 * time.Millisecond
	attachTimeout = 30 * time.Second
	// stopTimeout is how long the container gets to end by itself, before its connection is cut.
	stopTimeout = 5 * time.Second
	// nonRootUser is the user "nonroot" of distroless images.
	nonRootUser = int64(65532)
)

// stillStarting are the kubelet's reasons for a container that may yet run.
var stillStarting = []string{"", "ContainerCreating", "PodInitializing"}

// execEphemeral applies the command's timeout to the start of the container too.
func execEphemeral(ctx context.Context, c *kube.Client, pod object.Ref, opts ExecOptions) (ExecResult, error) {
	name, err := addEphemeralContainer(ctx, c, pod, opts)
	if err != nil {
		return ExecResult{}, fmt.Errorf("%s: add an ephemeral container: %w", pod, err)
	}
	if err := waitForStart(ctx, c, pod, name, opts.Timeout); err != nil {
		return ExecResult{}, fmt.Errorf("%s: start an ephemeral container of %s: %w", pod, opts.Image, err)
	}
	detach, err := attach(ctx, c, pod, name)
	if err != nil {
		return ExecResult{}, fmt.Errorf("%s: attach to the ephemeral container: %w", pod, err)
	}
	defer detach()
	opts.Container = name
	return execInContainer(ctx, c, pod, opts)
}

func addEphemeralContainer(ctx context.Context, c *kube.Client, pod object.Ref, opts ExecOptions) (string, error) {
	live, err := c.Require(ctx, kube.Pods, pod)
	if err != nil {
		return "", err
	}
	target, err := runningContainer(live, opts.Container)
	if err != nil {
		return "", err
	}
	name := "salt-" + rand.String(8)
	patch := object.Object{}
	patch.Set(live.UID(), "metadata", "uid")
	patch.Set([]any{map[string]any{
		"name": name, "image": opts.Image, "command": []string{"sh", "-c", keepAlive}, "stdin": true, "stdinOnce": true,
		"targetContainerName": target.Text("name"), "securityContext": securityContextLike(live, target),
	}}, "spec", "ephemeralContainers")
	_, err = c.Patch(ctx, kube.Pods, pod, kube.Patch{
		Type: types.StrategicMergePatchType, Body: patch, Manager: owner.Update, Subresource: "ephemeralcontainers",
	})
	return name, err
}

// runningContainer returns the container of that name or, for no name, the Pod's only one.
func runningContainer(pod object.Object, name string) (object.Object, error) {
	containers := pod.Items("spec", "containers")
	if len(containers) == 1 {
		name = cmp.Or(name, containers[0].Text("name"))
	}
	containers = append(containers, pod.Items("spec", "initContainers")...)
	statuses := slices.Concat(pod.Items("status", "containerStatuses"), pod.Items("status", "initContainerStatuses"))
	switch found := named(containers, name); {
	case found == nil:
		var names []string
		for _, each := range containers {
			names = append(names, each.Text("name"))
		}
		return nil, fmt.Errorf("'container' must be one of %s", strings.Join(names, ", "))
	case named(statuses, name).Get("state", "running") == nil:
		return nil, fmt.Errorf("the container %s is not running", name)
	default:
		return found, nil
	}
}

func named(items []object.Object, name string) object.Object {
	if i := slices.IndexFunc(items, func(item object.Object) bool { return item.Text("name") == name }); i >= 0 {
		return items[i]
	}
	return nil
}

// securityContextLike gives a command the rights that it would have in target,
// which also satisfy whatever policy has admitted the Pod.
func securityContextLike(pod, target object.Object) map[string]any {
	own := target.Copy()
	setting := func(key string) any {
		return cmp.Or(own.Get("securityContext", key), pod.Get("spec", "securityContext", key))
	}
	// The target's user comes from its image, and that of a debugging image is root.
	if setting("runAsNonRoot") == true && setting("runAsUser") == nil {
		status := named(pod.Items("status", "containerStatuses"), target.Text("name"))
		own.Set(cmp.Or[any](status.Get("user", "linux", "uid"), nonRootUser), "securityContext", "runAsUser")
	}
	return own.Map("securityContext")
}

func waitForStart(ctx context.Context, c *kube.Client, pod object.Ref, name string, timeout time.Duration) error {
	started := time.Now()
	return wait.PollUntilContextCancel(ctx, startPoll, false, func(ctx context.Context) (bool, error) {
		live, err := c.Require(ctx, kube.Pods, pod)
		if err != nil {
			return false, err
		}
		state := object.Object(named(live.Items("status", "ephemeralContainerStatuses"), name).Map("state"))
		if state["running"] != nil {
			return true, nil
		}
		for _, phase := range []string{"waiting", "terminated"} {
			if reason := state.Text(phase, "reason"); !slices.Contains(stillStarting, reason) {
				return false, errors.New(strings.TrimSuffix(reason+": "+state.Text(phase, "message"), ": "))
			}
		}
		if timeout > 0 && time.Since(started) > timeout {
			return false, fmt.Errorf("it is not running after %s; a higher 'timeout' gives its image more time",
				timeout)
		}
		return false, nil
	})
}

// attach returns once keepAlive has answered. detach ends the container.
func attach(ctx context.Context, c *kube.Client, pod object.Ref, name string) (detach func(), err error) {
	executor, err := c.Executor(pod, "attach", url.Values{"container": {name}, "stdin": {"true"}, "stdout": {"true"}})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	input, inputEnd := io.Pipe()
	output, outputEnd := io.Pipe()
	go func() {
		streams := remotecommand.StreamOptions{Stdin: io.MultiReader(strings.NewReader("\n"), input), Stdout: outputEnd}
		outputEnd.CloseWithError(executor.StreamWithContext(ctx, streams))
	}()
	detach = func() {
		defer cancel()
		defer time.AfterFunc(stopTimeout, cancel).Stop()
		_ = inputEnd.Close()               // a pipe's Close cannot fail
		_, _ = io.Copy(io.Discard, output) // the command's result stands, however this ends
	}
	timer := time.AfterFunc(attachTimeout, cancel)
	defer timer.Stop()
	if _, err := output.Read(make([]byte, 1)); err != nil {
		detach()
		return nil, err
	}
	return detach, nil
}
