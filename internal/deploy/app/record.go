package app

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// format is the version of a Record, and of the sets in its history. Clusters
// hold these, so a change of meaning needs a new number and a migration.
const format = 2

// A Record is all that is known of an app.
type Record struct {
	Format int    `json:"format"`
	Group  string `json:"group,omitempty"`
	// Key makes the hashes useless to anyone who cannot read the record.
	Key       []byte     `json:"key"`
	Members   []Member   `json:"members"`
	Revisions []Revision `json:"revisions"`
	// Limit is how many revisions to keep.
	Limit int `json:"limit"`
	// Masks are those of the objects as they are now, which a later set may lack.
	Masks kapp.Masks `json:"masks,omitempty"`
	// Rejected is the latest revision that was rolled back from.
	Rejected *Revision `json:"rejected,omitempty"`
	// Deleting says that the pre-delete hooks have succeeded. They may need what has gone since.
	Deleting bool `json:"deleting,omitempty"`
	// Deleted marks an app of which only the objects that hold data are left.
	Deleted bool `json:"deleted,omitempty"`
	// Migrating says that sets of format 1 may still hold the Secrets of other namespaces.
	Migrating bool `json:"migrating,omitempty"`
	// Renaming has the old and the new name, in both records, until that is done.
	Renaming []string `json:"renaming,omitempty"`

	// parent is the Secret as it was last read or written, or nil.
	parent object.Object
}

// A Member is an object that the app has written, or may have.
type Member struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	// UID is empty while the object may be about to be made.
	UID string `json:"uid,omitempty"`
	// Adopted is the revision that found it there, or 0 if the app made it.
	Adopted int `json:"adopted,omitempty"`
	// Tentative says that no deploy of it has succeeded since. Format 1 lacks this.
	Tentative bool `json:"tentative,omitempty"`
	// Keep marks one that is not written, and that the source says not to delete.
	Keep bool `json:"keep,omitempty"`
	// Made marks one that a controller made, and that goes with the app although it may lack the label.
	Made   bool           `json:"made,omitempty"`
	Run    *run           `json:"run,omitempty"`
	Config *configuration `json:"config,omitempty"`

	// spared, unless empty, is why this call is to release it.
	spared string
}

func (m Member) ref() object.Ref {
	return object.Ref{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Namespace, Name: m.Name}
}

func (m Member) at(ref object.Ref) Member {
	m.APIVersion, m.Kind, m.Namespace, m.Name = ref.APIVersion, ref.Kind, ref.Namespace, ref.Name
	return m
}

// An Outcome is how a revision ended.
type Outcome string

// The outcomes.
const (
	Deploying Outcome = "deploying"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	// Interrupted is what the next deploy makes of one that is still Deploying.
	Interrupted Outcome = "interrupted"
)

// A Revision is one deploy that wrote.
type Revision struct {
	Number  int       `json:"number"`
	Time    time.Time `json:"time"`
	Outcome Outcome   `json:"outcome"`
	Actor
	// Reason is why it failed, with secrets hidden.
	Reason string `json:"reason,omitempty"`
	// Restores is the revision that it rolled back to, or 0.
	Restores int `json:"restores,omitempty"`
	Objects  int `json:"objects"`
	// Hooks counts those of its set that can run.
	Hooks int `json:"hooks,omitempty"`
	// Digest tells its set from others.
	Digest string `json:"digest"`
	// Versions are those of the charts that its set was made from.
	Versions map[string]string `json:"versions,omitempty"`
}

func newRecord() *Record {
	key := make([]byte, sha256.Size)
	_, _ = rand.Read(key) // which never fails
	return &Record{Format: format, Key: key}
}

// hash is keyed, so that nobody can test a guess at a Secret against it.
func (r *Record) hash(value any) string {
	mac := hmac.New(sha256.New, r.Key)
	_ = json.NewEncoder(mac).Encode(value) // it came from a manifest or a server
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// Latest returns the newest revision, which is the zero one if there is none.
func (r *Record) Latest() Revision { return r.newest(func(Revision) bool { return true }) }

func (r *Record) lastGood() Revision {
	return r.newest(func(each Revision) bool { return each.Outcome == Succeeded })
}

// Running returns the last good revision or, if there is none, the latest.
func (r *Record) Running() Revision {
	if good := r.lastGood(); good.Number != 0 {
		return good
	}
	return r.Latest()
}

func (r *Record) newest(isWanted func(Revision) bool) Revision {
	for _, each := range slices.Backward(r.Revisions) {
		if isWanted(each) {
			return each
		}
	}
	return Revision{}
}

// trim keeps the last few revisions, and the last good one.
func (r *Record) trim() {
	good, oldest := r.lastGood().Number, r.Revisions[max(len(r.Revisions)-max(r.Limit, 1), 0)].Number
	r.Revisions = slices.DeleteFunc(r.Revisions, func(each Revision) bool { return each.Number < oldest && each.Number != good })
}

func (r *Record) byIdentity() map[object.Ref]Member {
	members := make(map[object.Ref]Member, len(r.Members))
	for _, m := range r.Members {
		members[m.ref().Identity()] = m
	}
	return members
}

func (r *Record) forget(refs map[object.Ref]bool) {
	r.Members = slices.DeleteFunc(r.Members, func(m Member) bool { return refs[m.ref().Identity()] })
}
