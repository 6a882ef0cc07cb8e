package release

import (
	"context"
	"encoding/base64"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// These are stored in clusters.
const (
	recordType   = "salt-k8s-bridge/release"
	recordFormat = 1
	// suspendedFormat is that of a record while it has a suspension, which no reader may pass over.
	suspendedFormat = 2
)

// A record has what Salt must remember of a release's objects, and Helm's format has no place for.
// It is a Secret beside Helm's own, and exists only while it has anything to say.
type record struct {
	Format  int     `json:"format"`
	Entries []entry `json:"objects"`
	deploy.Controls
	// secret is nil unless one is stored.
	secret object.Object
}

// An entry has the fields of a deploy.Member that the revisions do not give.
type entry struct {
	deploy.Address
	Adopted   int  `json:"adopted,omitempty"`
	Tentative bool `json:"tentative,omitempty"`
	Retained  bool `json:"retained,omitempty"`
	// Unfinished is the revision whose Job, which has a time to live, was not seen to succeed.
	Unfinished int `json:"unfinished,omitempty"`
}

func (r Release) recordRef() object.Ref { return kube.Secrets.Ref(r.Namespace, recordPrefix+r.Name) }

// recordName matches the names of the Secrets that say how a release stands: its revisions, and its record.
var recordName = regexp.MustCompile(`^(?:sh\.helm\.release\.v1\.(.+)\.v\d+|salt-helm\.(.+))$`)

// NameOfRecord returns the release that a Secret is about by its name, or "".
func NameOfRecord(secret string) string {
	if found := recordName.FindStringSubmatch(secret); found != nil {
		return found[1] + found[2]
	}
	return ""
}

func (r Release) loadRecord(ctx context.Context) (*record, error) {
	secret, err := r.Client.GetRecord(ctx, r.recordRef(), recordType)
	rec := &record{Format: recordFormat, secret: secret}
	if secret == nil {
		return rec, kube.Explain(r.recordRef(), "read the release's record", err)
	}
	data, _ := base64.StdEncoding.DecodeString(secret.Text("data", "record")) // the server wrote it
	switch err := json.Unmarshal(data, rec); {
	case rec.Format > suspendedFormat:
		return nil, deploy.LaterFormat(r.recordRef(), rec.Format)
	case err != nil || secret["type"] != recordType:
		return nil, fmt.Errorf("%s is damaged, or is not the release's record; delete it", r.recordRef())
	}
	return rec, nil
}

// loadInventory reads the objects of the revisions in force.
func (u *update) loadInventory(ctx context.Context) error {
	var all []engine.Object
	jobHashes := map[object.Ref]string{}
	for _, revision := range u.history.inForce() {
		objects, err := u.manifestsOf(revision)
		if err != nil {
			return err
		}
		u.addJobHashes(jobHashes, objects)
		u.notePrevious(objects)
		if revision == u.history.deployed() {
			for _, o := range objects {
				u.inDeployed[u.keyOf(o.Desired)] = true
			}
		}
		all = append(all, objects...)
	}
	orphans, err := u.findOrphans(ctx)
	if err != nil {
		return err
	}
	found, err := u.Find(ctx, append(all, orphans...), u.Namespace)
	u.setInventory(found, jobHashes)
	if u.desired.Operation == hook.Install {
		isWritten := func(o engine.Object) bool { return u.owns(o.Live) && o.Ref != u.NamespaceRef() }
		u.desired.Resumes = slices.ContainsFunc(found, isWritten)
	}
	return err
}

func (u *update) notePrevious(objects []engine.Object) {
	for _, o := range objects {
		u.previous[u.keyOf(o.Desired)] = append(u.previous[u.keyOf(o.Desired)], o.Desired)
	}
}

// setInventory joins the objects of the revisions in force with the record's entries.
func (u *update) setInventory(objects []engine.Object, jobHashes map[object.Ref]string) {
	entries := map[object.Ref]entry{}
	for _, e := range u.record.Entries {
		entries[e.Ref().Identity()] = e
	}
	for _, o := range objects {
		e := entries[o.Ref.Identity()]
		e.Address = deploy.Address(o.Ref)
		delete(entries, o.Ref.Identity())
		m := e.member()
		m.Manifest, m.Tentative = o.Desired, m.Tentative || u.hasNoSuccessSince(m.Adopted)
		if hash := jobHashes[o.Ref.Identity()]; hash != "" { // an entry from before those revisions no longer counts
			m.Run = &deploy.JobRun{Hash: hash, Unknown: e.Unfinished >= u.history.inForce()[0].Version}
		}
		u.inventory = append(u.inventory, m)
	}
	for _, e := range u.record.Entries {
		if !u.history.isInstalled() { // the revisions that Adopted counts in have gone
			e.Adopted = 0
		}
		if _, isLeft := entries[e.Ref().Identity()]; e.Retained && isLeft {
			u.inventory = append(u.inventory, e.member())
		}
	}
	u.known = u.inventory.ByIdentity()
}

// hasNoSuccessSince is for a revision that was left pending after its rollout had cleared Tentative.
// The status of one that is being uninstalled no longer says how it ended.
func (u *update) hasNoSuccessSince(revision int) bool {
	return u.history.find(revision) != nil && revision > u.outcomes.LastGood().Number &&
		u.history.Latest().Info.Status != common.StatusUninstalling
}

func (e entry) member() deploy.Member {
	return deploy.Member{Address: e.Address, Adopted: e.Adopted, Tentative: e.Tentative, Retained: e.Retained}
}

// entries returns what the record is to say of the inventory.
func (u *update) entries() (entries []entry) {
	jobHashes := map[object.Ref]string{}
	for _, o := range u.desired.Objects {
		jobHashes[o.Ref.Identity()] = o.JobHash
	}
	for _, m := range u.inventory {
		e := entry{Address: m.Address, Adopted: m.Adopted, Tentative: m.Tentative, Retained: m.Retained}
		hash, isDesired := jobHashes[m.Ref().Identity()]
		// The failed revisions that have it may be trimmed before it is pruned.
		if !isDesired && !u.inDeployed[u.keyOf(m.Ref().Object())] && u.isUnderWay() {
			e.Retained = true
		}
		// An entry has no hash, and is taken to be about the last manifest that has the Job.
		if m.Run != nil && !m.Run.HasSucceeded() && (!isDesired || hash == m.Run.Hash) {
			e.Unfinished = u.revision.Version
		}
		if e != (entry{Address: m.Address}) {
			entries = append(entries, e)
		}
	}
	return entries
}

func (u *update) isUnderWay() bool {
	return u.desired.Number != 0 && u.revision.Info.Status.IsPending()
}

func (u *update) Save(ctx context.Context) error {
	return u.saveRecord(ctx, u.entries(), u.record.Controls)
}

func (u *update) SaveControls(ctx context.Context, controls deploy.Controls) error {
	return u.saveRecord(ctx, u.record.Entries, controls)
}

// secretOf also makes a suspended record look like a damaged revision. A minion that reads no record then refuses
// the release, while the helm program passes over it.
func (u *update) secretOf(rec record) object.Object {
	secret := u.recordRef().Object()
	if rec.Suspension != nil {
		rec.Format = suspendedFormat
		secret.Set(map[string]any{"owner": "helm", "name": u.Name, deploy.SuspendedLabel: "true"}, "metadata", "labels")
		secret.Set(base64.StdEncoding.EncodeToString([]byte("suspended!")), "data", "release")
	}
	data, _ := json.Marshal(rec) // it has only texts and numbers
	secret["type"] = recordType
	secret.Set(base64.StdEncoding.EncodeToString(data), "data", "record")
	return secret
}

func (u *update) saveRecord(ctx context.Context, entries []entry, controls deploy.Controls) (err error) {
	if slices.Equal(entries, u.record.Entries) && reflect.DeepEqual(controls, u.record.Controls) {
		return nil
	}
	if err := lease.Check(ctx); err != nil {
		return err
	}
	rec := record{Format: recordFormat, Entries: entries, Controls: controls}
	rec.secret = u.secretOf(rec)
	switch stored := u.record.secret; {
	case len(entries) == 0 && controls.IsZero():
		_, err = u.Client.Delete(ctx, kube.Secrets, stored, kube.DeleteOptions{})
		rec.secret = nil
	case stored == nil:
		rec.secret, err = u.Client.Create(ctx, kube.Secrets, rec.secret, owner.Update)
	default:
		rec.secret.Set(stored.Version(), "metadata", "resourceVersion")
		rec.secret, err = u.Client.Replace(ctx, kube.Secrets, rec.secret, owner.Update)
	}
	if err == nil {
		u.record = &rec
	}
	return kube.Explain(u.recordRef(), "write the release's record", err)
}
