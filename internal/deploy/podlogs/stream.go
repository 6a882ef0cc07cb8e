package podlogs

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose"
)

const (
	// maxLines, for each container, and batchTime keep a busy one from flooding whoever listens.
	maxLines  = 1000
	batchTime = 500 * time.Millisecond
	maxLine   = 1 << 20
)

// follow shows one run of a container.
func (f *follower) follow(pod object.Object, container, started string) {
	unshown := func(why any) {
		if f.ctx.Err() == nil {
			f.warn(fmt.Sprintf("%s: the log of %s is not shown: %v", pod.Ref(), container, why))
		}
	}
	clean, why := diagnose.Diagnoser{Client: f.client}.Cleaner(f.ctx, pod, started)
	if clean == nil {
		unshown("it may hold values that cannot be hidden, as " + why)
		return
	}
	opts := &corev1.PodLogOptions{Container: container, Follow: true}
	if f.existing[pod.UID()] {
		opts.SinceTime = new(metav1.NewTime(f.since))
	}
	stream, err := f.client.Logs(f.ctx, pod.Ref(), opts)
	if err != nil {
		unshown(err)
		return
	}
	defer func() { _ = stream.Close() }()
	lines := make(chan string, maxLines+1)
	go f.read(stream, lines)
	for line := range lines {
		batch := Lines{Pod: pod.Ref(), Container: container, Text: []string{clean(line)}}
		select {
		case <-time.After(batchTime):
		case <-f.ctx.Done():
		}
		for range len(lines) {
			batch.Text = append(batch.Text, clean(<-lines))
		}
		f.show(batch)
	}
}

// read drops a line that is cut off, since part of a secret would not be hidden.
func (f *follower) read(stream io.Reader, lines chan<- string) {
	defer close(lines)
	reader := bufio.NewReaderSize(stream, maxLine)
	for range maxLines {
		line, err := reader.ReadSlice('\n')
		if err == nil || err == io.EOF && len(line) > 0 {
			lines <- string(line)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			lines <- "(a line is over 1 MiB, so no more are shown)"
		}
		if err != nil {
			return
		}
	}
	lines <- fmt.Sprintf("(no more than %d lines are shown)", maxLines)
}
