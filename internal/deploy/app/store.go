package app

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
)

// These are stored in clusters, and so can never change.
const (
	domain        = "salt-k8s-bridge/"
	recordPrefix  = "salt-app."
	recordType    = domain + "app"
	setPrefix     = "salt-app-set."
	secretsPrefix = "salt-app-secrets."
	setType       = domain + "app-set"
	// historyOf labels the Secrets of an app's sets with the ID of its ApplySet.
	historyOf = domain + "history-of"

	applySet = "applyset.kubernetes.io/"
)

func (a App) recordRef() object.Ref { return kube.Secrets.Ref(a.Namespace, recordPrefix+a.Name) }

// NameOfRecord returns the app whose record a Secret is by its name, or "".
func NameOfRecord(secret string) string {
	if name, isRecord := strings.CutPrefix(secret, recordPrefix); isRecord {
		return name
	}
	return ""
}

// isReserved reports an address at which some app may keep its records.
func isReserved(ref object.Ref) bool {
	isOurKind := ref.GroupKind() == registry.Secret || ref.GroupKind() == lease.Resource.GroupKind()
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(ref.Name, prefix) }
	return isOurKind && slices.ContainsFunc([]string{recordPrefix, setPrefix, secretsPrefix}, hasPrefix)
}

func pack(value any) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_ = json.NewEncoder(w).Encode(value) // it came from a manifest, and goes to memory
	_ = w.Close()
	return packed.Bytes()
}

// maxUnpacked keeps a forged Secret from exhausting the bridge.
const maxUnpacked = 1 << 30

func unpack(into any, key string, parts ...object.Object) error {
	readers := make([]io.Reader, len(parts))
	for i, part := range parts {
		readers[i] = base64.NewDecoder(base64.StdEncoding, strings.NewReader(part.Text("data", key)))
	}
	r, err := gzip.NewReader(io.MultiReader(readers...))
	if err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxUnpacked))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func decodeRecord(parent object.Object) (*Record, error) {
	if parent["type"] != recordType {
		return nil, fmt.Errorf("%s is not an app's record, but stands in the place of one", parent.Ref())
	}
	r := &Record{parent: parent}
	switch err := unpack(r, "record", parent); {
	case r.Format > suspendedFormat:
		return nil, deploy.LaterFormat(parent.Ref(), r.Format)
	case err != nil || len(r.Key) == 0:
		return nil, fmt.Errorf("%s is damaged; delete it, "+
			"and the next deploy adopts the objects that are in the source", parent.Ref())
	}
	return r, nil
}

// load returns a new record if the app has none.
func (a App) load(ctx context.Context) (*Record, error) {
	parent, err := a.Client.GetRecord(ctx, a.recordRef(), recordType)
	if err != nil {
		return nil, kube.Explain(a.recordRef(), "read the app's record", err)
	}
	if parent == nil {
		return newRecord(), nil
	}
	return decodeRecord(parent)
}

// loadUnlessRenaming refuses an app that is between two names.
func (a App) loadUnlessRenaming(ctx context.Context) (*Record, error) {
	r, err := a.load(ctx)
	if err == nil && r.Renaming != nil {
		return nil, fmt.Errorf("the app is being renamed (%s); if that was interrupted, run rename_app again",
			strings.Join(r.Renaming, " to "))
	}
	return r, err
}

// ReadRecord returns the record of an app that exists.
func (a App) ReadRecord(ctx context.Context) (*Record, error) {
	r, err := a.load(ctx)
	if err == nil && r.parent == nil {
		return nil, a.absent()
	}
	return r, err
}

// Versions returns those of the charts that an app runs, which are none if it does not exist.
func (a App) Versions(ctx context.Context) (map[string]string, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	r, err := a.load(ctx)
	if err != nil {
		return nil, err
	}
	running := r.Revisions.Running()
	if mayBeOfFormat1 := r.Format == 1 || r.Migrating || running.Restores != 0; running.Versions != nil || !mayBeOfFormat1 {
		return running.Versions, nil
	}
	// Format 1 has no versions, but most charts label their objects with theirs.
	set, err := a.loadSet(ctx, running.Number)
	if kube.IsOutage(err) {
		return nil, err
	}
	labels := map[string]string{}
	for _, o := range set.Objects {
		if label := o.Text("metadata", "labels", chart.Label); label != "" {
			labels[chart.Label+"="+label] = ""
		}
	}
	return labels, nil
}

func (a App) absent() error {
	return fmt.Errorf("app %s %w; check 'namespace' in kubernetes.overview, and for a Helm release use the helm functions",
		a.ID, kube.ErrAbsent)
}

// parentOf returns the record as the parent of an ApplySet.
func (a App) parentOf(r *Record) object.Object {
	kinds, namespaces := map[string]bool{}, map[string]bool{}
	for _, m := range r.Members {
		kinds[m.Ref().GroupKind().String()] = true
		if m.Namespace != "" && m.Namespace != a.Namespace {
			namespaces[m.Namespace] = true
		}
	}
	parent := a.recordRef().Object()
	if r.parent != nil { // with its version, so that no other writer's record is overwritten
		parent = r.parent.Copy()
	}
	parent["type"], parent["data"] = recordType, map[string]any{"record": base64.StdEncoding.EncodeToString(pack(r))}
	parent.Set(a.label(), "metadata", "labels", applySet+"id")
	if delete(parent.Map("metadata", "labels"), deploy.SuspendedLabel); r.Suspension != nil {
		parent.Set("true", "metadata", "labels", deploy.SuspendedLabel)
	}
	for key, value := range map[string]string{
		"tooling":               domain + "v1",
		"contains-group-kinds":  strings.Join(slices.Sorted(maps.Keys(kinds)), ","),
		"additional-namespaces": strings.Join(slices.Sorted(maps.Keys(namespaces)), ","),
	} {
		parent.Set(value, "metadata", "annotations", applySet+key)
	}
	if len(namespaces) == 0 {
		delete(parent.Map("metadata", "annotations"), applySet+"additional-namespaces")
	}
	return parent
}

func (a App) save(ctx context.Context, r *Record) error {
	r.Format, r.Migrating = format, r.Migrating || r.Format < format
	if r.Suspension != nil {
		r.Format = suspendedFormat
	}
	write := a.Client.Replace
	if r.parent == nil {
		write = a.Client.Create
	}
	if err := lease.Check(ctx); err != nil {
		return err
	}
	parent, err := write(ctx, kube.Secrets, a.parentOf(r), owner.Update)
	if err == nil {
		r.parent = parent
	}
	return kube.Explain(a.recordRef(), "write the app's record", err)
}

// A Listing is an app and its record.
type Listing struct {
	deploy.ID
	*Record
}

// List returns the apps of a namespace, or with "" of all, the deleted ones too.
// warn is told of the records that cannot be read.
func List(ctx context.Context, c *kube.Client, namespace string, warn func(message string)) ([]Listing, error) {
	opts := kube.ListOptions{Namespace: namespace, FieldSelector: "type=" + recordType}
	parents, err := c.List(ctx, kube.Secrets, opts)
	if err != nil {
		return nil, fmt.Errorf("list the apps: %w", err)
	}
	var all []Listing
	for _, parent := range parents {
		if r, err := decodeRecord(parent); err != nil {
			warn(err.Error())
		} else {
			name := strings.TrimPrefix(parent.Ref().Name, recordPrefix)
			all = append(all, Listing{deploy.ID{Namespace: parent.Ref().Namespace, Name: name}, r})
		}
	}
	return all, nil
}
