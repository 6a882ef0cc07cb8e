package release

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// These are stored in clusters.
const (
	recordType   = "salt-k8s-bridge/release"
	recordFormat = 1
)

// A record has what Salt must remember of a release's objects, and Helm's format has no place for.
// It is a Secret beside Helm's own, and exists only while it has an entry.
type record struct {
	Format  int     `json:"format"`
	Entries []entry `json:"objects"`
	// secret is nil unless one is stored.
	secret object.Object
}

type entry struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	facts
}

type facts struct {
	// Adopted is the revision that found the object there, and Tentative says that none has succeeded with it since.
	Adopted   int  `json:"adopted,omitempty"`
	Tentative bool `json:"tentative,omitempty"`
	// Retained marks one that has left the chart, and is still to be deleted.
	Retained bool `json:"retained,omitempty"`
	// Unfinished is the revision whose Job, which has a time to live, was not seen to succeed.
	Unfinished int `json:"unfinished,omitempty"`
}

func (e entry) ref() object.Ref {
	return object.Ref{APIVersion: e.APIVersion, Kind: e.Kind, Namespace: e.Namespace, Name: e.Name}
}

func (rec *record) index(ref object.Ref) int {
	return slices.IndexFunc(rec.Entries, func(e entry) bool { return e.ref().Identity() == ref.Identity() })
}

func (rec *record) of(ref object.Ref) facts {
	if i := rec.index(ref); i >= 0 {
		return rec.Entries[i].facts
	}
	return facts{}
}

// set drops an entry that has nothing left to say.
func (rec *record) set(ref object.Ref, f facts) {
	e := entry{ref.APIVersion, ref.Kind, ref.Namespace, ref.Name, f}
	switch i := rec.index(ref); {
	case i >= 0 && f == facts{}:
		rec.Entries = slices.Delete(rec.Entries, i, i+1)
	case i >= 0:
		rec.Entries[i] = e
	case f != facts{}:
		rec.Entries = append(rec.Entries, e)
	}
}

func (rec *record) retained() (documents []manifest.Document) {
	for _, e := range rec.Entries {
		if e.Retained {
			documents = append(documents, manifest.FromObject(e.ref().Object()).From("in the release's record"))
		}
	}
	return documents
}

func (rec *record) encoded() string {
	data, _ := json.Marshal(rec) // it has only texts and numbers
	return base64.StdEncoding.EncodeToString(data)
}

// isSaved reports that the cluster holds the record as it is.
func (rec *record) isSaved() bool {
	return len(rec.Entries) == 0 && rec.secret == nil || rec.secret.Text("data", "record") == rec.encoded()
}

func (r Release) recordRef() object.Ref { return kube.Secrets.Ref(r.Namespace, leasePrefix+r.Name) }

func (r Release) loadRecord(ctx context.Context) (*record, error) {
	secret, err := r.Client.Get(ctx, kube.Secrets, r.recordRef())
	rec := &record{Format: recordFormat, secret: secret}
	if secret == nil {
		return rec, kube.Explain(r.recordRef(), "read the release's record", err)
	}
	data, _ := base64.StdEncoding.DecodeString(secret.Text("data", "record")) // the server wrote it
	switch err := json.Unmarshal(data, rec); {
	case rec.Format > recordFormat:
		return nil, fmt.Errorf("%s is of format %d, which a later release wrote; upgrade this minion", r.recordRef(), rec.Format)
	case err != nil || secret["type"] != recordType:
		return nil, fmt.Errorf("%s is damaged, or is not the release's record; delete it", r.recordRef())
	}
	return rec, nil
}

func (r Release) saveRecord(ctx context.Context, rec *record) (err error) {
	if rec.isSaved() || r.Client.IsDryRun() {
		return nil
	}
	if err := lease.Check(ctx); err != nil {
		return err
	}
	secret := r.recordRef().Object()
	secret["type"], secret["data"] = recordType, map[string]any{"record": rec.encoded()}
	switch {
	case len(rec.Entries) == 0:
		_, err = r.Client.Delete(ctx, kube.Secrets, rec.secret, kube.DeleteOptions{})
		secret = nil
	case rec.secret == nil:
		secret, err = r.Client.Create(ctx, kube.Secrets, secret, owner.Update)
	default:
		secret.Set(rec.secret.Version(), "metadata", "resourceVersion")
		secret, err = r.Client.Replace(ctx, kube.Secrets, secret, owner.Update)
	}
	if err == nil {
		rec.secret = secret
	}
	return kube.Explain(r.recordRef(), "write the release's record", err)
}
