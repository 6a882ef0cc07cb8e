package app

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	// partSize keeps each Secret well under the server's 1 MiB.
	partSize = 512 << 10
	// The first part has these annotations: how many there are, and how many numbers are skipped after its own.
	partCount, partsSkipped = domain + "parts", domain + "parts-skipped"
)

// parts are the Secrets PREFIX.1, PREFIX.2 and so on, over which one value is stored.
type parts struct{ namespace, prefix string }

func (p parts) ref(number int) object.Ref {
	return kube.Secrets.Ref(p.namespace, fmt.Sprintf("%s.%d", p.prefix, number))
}

// laterParts returns the numbers that come after the first part's.
func laterParts(first object.Object) (from, to int) {
	count, _ := strconv.Atoi(first.Text("metadata", "annotations", partCount)) // if either is wrong, so is the checksum
	skipped, _ := strconv.Atoi(first.Text("metadata", "annotations", partsSkipped))
	return 2 + skipped, count + skipped
}

// writeParts writes the first part last. So no reader gets half of a value,
// even while that replaces one whose numbers it skips.
func (a App) writeParts(ctx context.Context, at parts, value any, skipped int) error {
	chunks := slices.Collect(slices.Chunk(pack(value), partSize))
	for i, chunk := range slices.Backward(chunks) {
		part := at.ref(1 + i + min(i, 1)*skipped).Object()
		part.Set(a.label(), "metadata", "labels", historyOf)
		part.Set(strconv.Itoa(len(chunks)), "metadata", "annotations", partCount)
		if skipped > 0 {
			part.Set(strconv.Itoa(skipped), "metadata", "annotations", partsSkipped)
		}
		part["type"], part["data"] = setType, map[string]any{"set": base64.StdEncoding.EncodeToString(chunk)}
		_, err := a.Client.Apply(ctx, kube.Secrets, part, kube.ApplyOptions{Manager: owner.Update, Force: true})
		if err != nil {
			return kube.Explain(part.Ref(), "write the app's history", err)
		}
	}
	return nil
}

func (a App) readParts(ctx context.Context, at parts, into any) error {
	first, err := a.Client.Require(ctx, kube.Secrets, at.ref(1))
	all := []object.Object{first}
	for number, last := laterParts(first); number <= last && err == nil; number++ {
		var part object.Object
		part, err = a.Client.Require(ctx, kube.Secrets, at.ref(number))
		all = append(all, part)
	}
	if err != nil {
		return err
	}
	if err := unpack(into, "set", all...); err != nil {
		return fmt.Errorf("%s is damaged: %w", at.ref(1), err)
	}
	return nil
}

// deleteParts needs no right to list.
func (a App) deleteParts(ctx context.Context, at parts) error {
	first, err := a.Client.Find(ctx, kube.Secrets, at.ref(1))
	if first == nil {
		return err
	}
	from, to := laterParts(first)
	if err := a.deleteRange(ctx, at, from, to); err != nil {
		return err
	}
	return a.deleteSecret(ctx, first)
}

// maxParts is as many as maxUnpacked could need. It bounds what a forged annotation can ask for.
const maxParts = maxUnpacked / partSize

func (a App) deleteRange(ctx context.Context, at parts, from, to int) (err error) {
	for number := from; number <= min(to, maxParts) && err == nil; number++ {
		err = a.deleteSecret(ctx, at.ref(number).Object())
	}
	return err
}

func (a App) deleteSecret(ctx context.Context, part object.Object) error {
	_, err := a.Client.Delete(ctx, kube.Secrets, part, kube.DeleteOptions{})
	return kube.Explain(part.Ref(), "delete", err)
}
