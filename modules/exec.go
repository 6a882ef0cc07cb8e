package modules

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/pod"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of a command in a Pod.
var (
	command = salt.Required("command", commandLine,
		"Text, which `sh -c` runs, or a list of a program and its arguments.")
	container = salt.Optional("container", salt.Text, "The container, if the Pod has several.")
	stdin     = salt.Optional("stdin", salt.Bytes, "The command's input, which is then closed.")
	tty       = salt.Flag("tty", "Give the command a terminal, which merges stderr into stdout.")
	image     = salt.Optional("image", salt.Name,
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
	Keywords:       salt.List(ignoreRetcode, connection.Keywords),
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

func runExec(ctx context.Context, call *salt.Call, c *kube.Client, target object.Ref) (any, error) {
	result, err := pod.Exec(ctx, c, target, pod.ExecOptions{
		Command:   command.Of(call),
		Container: container.Of(call),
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
