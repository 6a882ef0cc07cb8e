package pod

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"k8s.io/client-go/tools/remotecommand"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Copy copies a file or a directory into a directory, where it keeps its name. The container needs tar.
type Copy struct {
	Pod                 object.Ref
	Container           string
	Source, Destination string
	// Warn is called for each file that is left out.
	Warn func(message string)
}

// ToPod copies from the minion.
func (cp Copy) ToPod(ctx context.Context, c *kube.Client) error {
	if _, err := os.Stat(cp.Source); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("Local source '%s' does not exist", cp.Source) //nolint:staticcheck // callers match this text
	}
	reader, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		err := pack(writer, cp.Source, cp.Warn)
		packed <- err
		_ = writer.Close() // which cannot fail
	}()
	err := cp.tar(ctx, c, reader, io.Discard, "-x", "-m", "-f", "-", "-C", cp.Destination)
	_ = reader.Close()
	// tar may finish without reading the padding at an archive's end.
	if local := <-packed; local != nil && !errors.Is(local, io.ErrClosedPipe) {
		return local
	}
	return err
}

// FromPod copies to the minion.
func (cp Copy) FromPod(ctx context.Context, c *kube.Client) error {
	root, err := os.OpenRoot(cp.Destination)
	if err != nil {
		//nolint:staticcheck // callers match this text
		return fmt.Errorf("Local destination must be a directory: %w", err)
	}
	defer root.Close() //nolint:errcheck // each file has been closed
	err = cp.fetch(ctx, c, root)
	if errors.Is(err, errTopIsLink) { // as each file of a mounted ConfigMap is
		err = cp.fetch(ctx, c, root, "-h")
	}
	return err
}

func (cp Copy) fetch(ctx context.Context, c *kube.Client, root *os.Root, flags ...string) error {
	source := path.Clean(cp.Source)
	top := path.Base(source)
	if !filepath.IsLocal(top) {
		return fmt.Errorf("'%s' has no name to keep; give the path of a file or a directory", cp.Source)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reader, writer := io.Pipe()
	ran := make(chan error, 1)
	go func() {
		err := cp.tar(ctx, c, nil, writer, append(flags, "-c", "-f", "-", "-C", path.Dir(source), "./"+top)...)
		ran <- err
		writer.CloseWithError(err)
	}()
	if err := (unpacker{root, top, cp.Warn}).unpack(reader); err != nil {
		reader.CloseWithError(err)
		return err
	}
	_, _ = io.Copy(io.Discard, reader) // its error is tar's
	return <-ran
}

func (cp Copy) tar(ctx context.Context, c *kube.Client, stdin io.Reader, stdout io.Writer, args ...string) error {
	stderr := &capture{abort: func(error) {}}
	streams := remotecommand.StreamOptions{Stdin: stdin, Stdout: stdout, Stderr: stderr}
	err := stream(ctx, c, cp.Pod, cp.Container, append([]string{"tar"}, args...), streams)
	if message := bytes.TrimSpace(stderr.bytes()); err != nil && len(message) > 0 {
		err = fmt.Errorf("%s", message)
	}
	return kube.Explain(cp.Pod, "copy", err)
}
