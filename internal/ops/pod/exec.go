// Package pod runs commands in Pods, and copies files to and from them. It knows nothing of Salt.
package pod

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"sync"
	"time"

	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/exec"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// TimedOut is the exit code of a command that outlasted its timeout.
const TimedOut = -1

// MaxOutput bounds each of a command's two streams, and a log.
const MaxOutput = 32 << 20

var errTooMuchOutput = fmt.Errorf("the command printed more than the limit of %d MiB", MaxOutput>>20)

// missingShell matches the errors of runc and crun, which have no type or code.
var missingShell = regexp.MustCompile(`(?i)(exec: "|executable file .)(/\w+)*/?(ba|a|da)?sh\W.*(not found|no such file)`)

const noShellRemedy = "no such file: the container lacks that shell; add image=busybox to run the command " +
	"in an ephemeral container beside it, or give the command as a list of a program and its arguments"

// ExecOptions describe a command.
type ExecOptions struct {
	Command []string
	// Container may be empty in a Pod that has only one.
	Container string
	// Image, if set, runs the command in an ephemeral container that shares Container's processes.
	Image string
	// Stdin is sent and then closed.
	Stdin []byte
	TTY   bool
	// Timeout is unlimited if 0.
	Timeout time.Duration
}

// An ExecResult is what a command printed, and how it ended.
type ExecResult struct {
	Stdout, Stderr []byte
	ExitCode       int
}

// Exec runs a command in a Pod, once. A command that fails or times out is a result, not an error. Kubernetes cannot
// stop one that has timed out, except with the ephemeral container that it runs in.
func Exec(ctx context.Context, c *kube.Client, pod object.Ref, opts ExecOptions) (ExecResult, error) {
	if opts.Image != "" {
		return execEphemeral(ctx, c, pod, opts)
	}
	result, err := execInContainer(ctx, c, pod, opts)
	// containerd fails the request, and CRI-O the command.
	if err != nil && missingShell.MatchString(err.Error()) {
		err = fmt.Errorf("%s: exec: %s", pod, noShellRemedy)
	} else if result.ExitCode != 0 && missingShell.Match(result.Stderr) {
		result.Stderr = fmt.Appendln(result.Stderr, noShellRemedy)
	}
	return result, err
}

func execInContainer(ctx context.Context, c *kube.Client, pod object.Ref, opts ExecOptions) (ExecResult, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	if opts.Timeout > 0 {
		defer time.AfterFunc(opts.Timeout, func() { abort(context.DeadlineExceeded) }).Stop()
	}
	stdout, stderr := &capture{abort: abort}, &capture{abort: abort}
	streams := remotecommand.StreamOptions{Stdout: stdout, Tty: opts.TTY}
	if !opts.TTY { // a terminal merges the two
		streams.Stderr = stderr
	}
	if len(opts.Stdin) > 0 {
		streams.Stdin = bytes.NewReader(opts.Stdin)
	}
	err := stream(ctx, c, pod, opts.Container, opts.Command, streams)

	result := ExecResult{Stdout: stdout.bytes(), Stderr: stderr.bytes()}
	var exit exec.CodeExitError
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errTooMuchOutput):
		return result, fmt.Errorf("%s: exec: %w", pod, cause)
	case errors.As(err, &exit):
		result.ExitCode = exit.Code
	case err != nil && errors.Is(cause, context.DeadlineExceeded):
		result.ExitCode = TimedOut
		result.Stderr = fmt.Appendf(result.Stderr,
			"command timed out after %s, and may still be running\n", opts.Timeout)
	case err != nil:
		return result, fmt.Errorf("%s: exec: %w", pod, err)
	}
	return result, nil
}

func stream(
	ctx context.Context, c *kube.Client, pod object.Ref, container string, command []string,
	streams remotecommand.StreamOptions,
) error {
	executor, err := c.Executor(pod, "exec", url.Values{
		"command":   command,
		"container": {container},
		"stdin":     {strconv.FormatBool(streams.Stdin != nil)},
		"stdout":    {"true"},
		"stderr":    {strconv.FormatBool(streams.Stderr != nil)},
		"tty":       {strconv.FormatBool(streams.Tty)},
	})
	if err != nil {
		return err
	}
	return executor.StreamWithContext(ctx, streams)
}

// A capture collects a stream, which may go on being written after a timeout.
type capture struct {
	abort func(error)
	mu    sync.Mutex
	data  []byte
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.data)+len(p) > MaxOutput {
		c.abort(errTooMuchOutput)
		return 0, errTooMuchOutput
	}
	c.data = append(c.data, p...)
	return len(p), nil
}

func (c *capture) bytes() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return bytes.Clone(c.data)
}
