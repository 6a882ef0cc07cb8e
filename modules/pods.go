package modules

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/pod"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var podName = param.Name.WithHelp(
	"The Pod's name, or a workload such as `deploy/web`. A workload stands for its newest ready Pod, or its newest Pod if none is ready.")

// onPod returns a handler that first finds the call's Pod and, unless the call names one, its container.
func onPod(run func(context.Context, *salt.Call, *kube.Client, object.Ref, string) (any, error)) salt.Handler {
	return binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		target, err := workload.FindPod(ctx, c, param.InNamespace.Of(call), podName.Of(call))
		if err != nil {
			return nil, err
		}
		chosen, err := pod.ChooseContainer(ctx, c, target, container.Of(call))
		if err != nil {
			return nil, err
		}
		return run(ctx, call, c, target, chosen)
	})
}

var (
	previous     = salt.Flag("previous", "Read the log of the container's run before this one.")
	sinceSeconds = salt.Optional("since_seconds", salt.Count, "Only what is newer than this.")
	timestamps   = salt.Flag("timestamps", "Start each line with its time.")
)

var logs = salt.Function{
	Name:    "kubernetes.logs",
	Doc:     "Return a container's log, as text.",
	Example: "salt '*' kubernetes.logs deploy/web namespace=shop tail_lines=50",
	Params: salt.List(podName, param.InNamespace, container, previous, sinceSeconds,
		param.TailLines, timestamps),
	Effect:         salt.ReadOnly,
	IgnoresUnknown: true,
	Redaction:      salt.ShowsSecrets,
	Run: onPod(func(ctx context.Context, call *salt.Call, c *kube.Client, target object.Ref, in string) (any, error) {
		log, err := c.ReadLogs(ctx, target, corev1.PodLogOptions{
			Container:    in,
			Previous:     previous.Of(call),
			SinceSeconds: sinceSeconds.OrNil(call),
			TailLines:    param.TailLines.OrNil(call),
			Timestamps:   timestamps.Of(call),
		}, pod.MaxOutput)
		return strings.ToValidUTF8(string(log), "\uFFFD"), err
	}),
}

var (
	sourcePath      = salt.Required("src_path", salt.Name, "The file or directory to copy.")
	destinationPath = salt.Required("dst_path", salt.Name, "An existing directory, in which it keeps its name.")
)

var (
	copyTo = copying("kubernetes.cp_to", "/srv/seed.sql /tmp", pod.Copy.ToPod,
		"Copy a file or a directory from the minion into a Pod, which needs tar.")
	copyFrom = copying("kubernetes.cp_from", "/var/dump.sql /srv/backup", pod.Copy.FromPod,
		`Copy a file or a directory from a Pod, which needs tar, to the minion.

Nothing is written outside of dst_path. Devices, and links that could lead out of it, are left out with a warning.`)
)

func copying(name, example string, move func(pod.Copy, context.Context, *kube.Client) error, doc string) salt.Function {
	return salt.Function{
		Name:    name,
		Doc:     doc,
		Example: fmt.Sprintf("salt '*' %s db-0 %s namespace=shop", name, example),
		Params:  salt.List(podName, sourcePath, destinationPath, param.InNamespace, container),
		Effect:  salt.Irreversible,
		Run: onPod(func(ctx context.Context, call *salt.Call, c *kube.Client, target object.Ref, in string) (any, error) {
			return map[string]any{"retcode": 0}, move(pod.Copy{
				Pod: target, Container: in, Warn: call.Warn,
				Source: sourcePath.Of(call), Destination: destinationPath.Of(call),
			}, ctx, c)
		}),
	}
}

// The parameters of a command in a Pod.
var (
	command = salt.Required("command", commandLine,
		"Text, which `sh -c` runs, or a list of a program and its arguments.")
	container = salt.Optional("container", salt.Text,
		"The container, if the Pod has several and no `kubectl.kubernetes.io/default-container`.")
	stdin = salt.Optional("stdin", salt.Bytes, "The command's input, which is then closed.")
	tty   = salt.Flag("tty", "Give the command a terminal, which merges stderr into stdout.")
	image = salt.Optional("image", salt.Name,
		"Run the command in a new ephemeral container of this image, such as busybox, which shares the container's processes.")
	commandTimeout = param.WaitTimeout.WithHelp("Seconds to wait for the command; 0 waits for ever.")
	ignoreRetcode  = salt.Flag("ignore_retcode", "Let the job succeed although the command fails, as for `cmd.run`.")
)

var execFunction = salt.Function{
	Name: "kubernetes.exec",
	Doc: `Run a command in a Pod, and return its stdout, stderr and retcode.

The job fails if the command does. After a timeout retcode is -1, and the
command may still be running. Output that is not UTF-8 is returned as bytes.`,
	Example:        "salt deployer kubernetes.exec web-0 'ls /data' namespace=shop",
	Params:         salt.List(podName, command, param.InNamespace, container, stdin, tty, commandTimeout, image),
	Keywords:       salt.List(ignoreRetcode),
	Effect:         salt.Irreversible,
	IgnoresUnknown: true,
	Redaction:      salt.ShowsSecrets,
	Run:            onPod(runExec),
}

func execAlias() salt.Function {
	f := execFunction
	f.Example = strings.Replace(f.Example, f.Name, f.Name+"_", 1)
	f.Name, f.Doc = f.Name+"_", "Another name for kubernetes.exec."
	return f
}

func runExec(ctx context.Context, call *salt.Call, c *kube.Client, target object.Ref, in string) (any, error) {
	result, err := pod.Exec(ctx, c, target, pod.ExecOptions{
		Command:   command.Of(call),
		Container: in,
		Image:     image.Of(call),
		Stdin:     stdin.Of(call),
		TTY:       tty.Of(call),
		Timeout:   commandTimeout.Of(call),
	})
	if !ignoreRetcode.Of(call) {
		call.Retcode = result.ExitCode
	}
	return python.Dict(
		"stdout", textOrBytes(result.Stdout), "stderr", textOrBytes(result.Stderr),
		"retcode", result.ExitCode,
	), err
}

func textOrBytes(output []byte) any {
	if utf8.Valid(output) {
		return string(output)
	}
	return output
}

func commandLine(value any) ([]string, error) {
	switch v := value.(type) {
	case bool: // Salt's reading of the commands true and false
		return []string{fmt.Sprint(v)}, nil
	case []any:
		if len(v) == 0 {
			return nil, errors.New("must not be empty")
		}
		return salt.TextList(v)
	}
	script, err := salt.Text(value)
	return []string{"sh", "-c", script}, err
}
