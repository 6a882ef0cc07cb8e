package pluginhost

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/tempfile"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginwire"
)

// inherited are the only variables that a plugin gets from the minion. Any other could lead to a cluster.
var inherited = []string{
	"PATH", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
}

// maxHome leaves room for the name of the plugin's socket, whose whole path may have only 103 bytes on macOS.
const maxHome = 103 - len("/plugin4294967295")

// run starts the program, calls use, and kills the program's process group afterwards or when ctx ends. Its errors,
// except a refusal, continue a sentence that starts with the plugin's name.
func (p Program) run(ctx context.Context, use func(pluginwire.SourceClient) error) error {
	if _, err := exec.LookPath(p.Path); err != nil {
		return fmt.Errorf("cannot be run: %w", errors.Unwrap(err))
	}
	home := tempfile.In(os.TempDir())
	if len(home) > maxHome {
		home = tempfile.In("/tmp")
	}
	if err := os.Mkdir(home, 0o700); err != nil {
		return fmt.Errorf("has no directory to run in: %w", err)
	}
	defer os.RemoveAll(home) //nolint:errcheck // nothing more can be done

	command, stderr := p.command(ctx, home), &stderrTail{}
	client := goplugin.NewClient(p.config(command, stderr))
	source, err := connect(client)
	hasConnected := err == nil
	if hasConnected {
		err = use(source)
	}
	switch hasEnded := end(client, command); {
	case err == nil || errors.As(err, &refusal{}):
		return err
	case !hasEnded:
		return errors.New("failed, and has left a process outside its process group")
	case !hasConnected:
		return p.explainStart(err, command, stderr)
	case status.Code(err) == codes.ResourceExhausted:
		return fmt.Errorf("gave more than the limit of %d MiB", pluginwire.MaxMessage>>20)
	case status.Code(err) == codes.Unavailable:
		return errors.New("crashed" + stderr.cause())
	default:
		return fmt.Errorf("failed: %w", err)
	}
}

// end kills the plugin. It gives up on a daemon that keeps the plugin's output open, for which go-plugin would wait.
func end(client *goplugin.Client, command *exec.Cmd) (hasEnded bool) {
	if command.Process != nil {
		_ = command.Cancel() // it may be gone
	}
	ended := make(chan struct{})
	go func() {
		client.Kill()
		close(ended)
	}()
	select {
	case <-ended:
		return true
	case <-time.After(5 * time.Second):
		return false
	}
}

func (p Program) command(ctx context.Context, home string) *exec.Cmd {
	command := exec.CommandContext(ctx, p.Path, p.Args...)
	command.Dir, command.Env = home, []string{"HOME=" + home, "TMPDIR=" + home}
	for _, name := range inherited {
		if value, isSet := os.LookupEnv(name); isSet {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

func (p Program) config(command *exec.Cmd, stderr *stderrTail) *goplugin.ClientConfig {
	config := &goplugin.ClientConfig{
		HandshakeConfig: pluginwire.Handshake, Plugins: pluginwire.Plugins(nil), Logger: hclog.NewNullLogger(),
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC}, Cmd: command, SkipHostEnv: true, Stderr: stderr,
		StartTimeout: math.MaxInt64, // the command's context has the limit
	}
	if p.SHA256 != nil {
		config.SecureConfig = &goplugin.SecureConfig{Checksum: p.SHA256, Hash: sha256.New()}
	}
	return config
}

func connect(client *goplugin.Client) (pluginwire.SourceClient, error) {
	connection, err := client.Client()
	if err != nil {
		return nil, err
	}
	source, err := connection.Dispense(pluginwire.Name)
	if err != nil {
		return nil, err
	}
	return source.(pluginwire.SourceClient), nil
}

// otherVersion matches go-plugin's error, which has no type.
var otherVersion = regexp.MustCompile(`(?i)^incompatible (core )?API version with plugin. Plugin version: (\d+)`)

func (p Program) explainStart(err error, command *exec.Cmd, stderr *stderrTail) error {
	_, isUnstartable := errors.AsType[*fs.PathError](err)
	switch version := otherVersion.FindStringSubmatch(err.Error()); {
	case errors.Is(err, goplugin.ErrChecksumsDoNotMatch):
		return fmt.Errorf("was not run: %s does not have the sha256 of its settings", p.Path)
	case isUnstartable:
		return fmt.Errorf("cannot be run: %w", err)
	case version != nil:
		return fmt.Errorf("speaks protocol version %s, and this release speaks %d; "+
			"build it with this release's package plugin", version[2], pluginwire.Handshake.ProtocolVersion)
	case command.ProcessState != nil && command.ProcessState.ExitCode() > 0:
		return fmt.Errorf("crashed at its start, with %s%s", command.ProcessState, stderr.cause())
	default:
		return fmt.Errorf("did not answer as a plugin; %s must call plugin.Serve before it prints anything%s",
			p.Path, stderr.cause())
	}
}

// stderrTail keeps, of a plugin's standard error, the first line of a panic or else the last line.
type stderrTail struct {
	line    string
	isPanic bool
}

// Write is given a line at a time.
func (w *stderrTail) Write(data []byte) (int, error) {
	if line := string(bytes.TrimSpace(data)); line != "" && !w.isPanic {
		w.line, w.isPanic = line, strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
	}
	return len(data), nil
}

func (w *stderrTail) cause() string {
	switch w.line {
	case "":
		return ""
	case "fatal error: stack overflow":
		return ": it is over the limit of its stack; look for a template or a function that calls itself"
	}
	return fmt.Sprintf(": %.300s", w.line)
}
