package deploy

import (
	"slices"
	"strings"
	"time"
)

// An Outcome is how a revision ended. Apps store these words.
type Outcome string

// The outcomes.
const (
	Deploying Outcome = "deploying"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	// Interrupted is what an app's next deploy makes of a revision that is still Deploying.
	Interrupted Outcome = "interrupted"
	// Uninstalled is that of a release which `helm uninstall --keep-history` has ended.
	Uninstalled Outcome = "uninstalled"
)

// A Revision is one deploy that wrote. Apps store it as it is; a release has only some of the fields.
type Revision struct {
	Number  int       `json:"number"`
	Time    time.Time `json:"time"`
	Outcome Outcome   `json:"outcome"`
	Actor
	Description string `json:"description,omitempty"`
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

// ReasonSeparator stands between the description of a release's revision and the reason of its failure,
// for which Helm has one field. It is stored in clusters.
const ReasonSeparator = ". "

func (r Revision) isDescribedAs(description string) bool {
	return r.Description == description || r.Outcome != Succeeded && strings.HasPrefix(r.Description, description+ReasonSeparator)
}

// A History is revisions, the oldest first. Its methods return the zero Revision if they find none.
type History []Revision

// Latest returns the newest revision.
func (h History) Latest() Revision { return h.Newest(func(Revision) bool { return true }) }

// LastGood returns the revision to go back to after a failure.
func (h History) LastGood() Revision {
	good := h.Newest(func(r Revision) bool { return r.Outcome == Succeeded || r.Outcome == Uninstalled })
	if good.Outcome != Succeeded {
		return Revision{}
	}
	return good
}

// Running returns the last good revision or, if there is none, the latest.
func (h History) Running() Revision {
	if good := h.LastGood(); good.Number != 0 {
		return good
	}
	return h.Latest()
}

// InForce returns the numbers of the latest revision and, if that is another, of the last good one.
func (h History) InForce() []int {
	return slices.Compact([]int{h.Latest().Number, h.Running().Number})
}

// Newest returns the last revision that is wanted.
func (h History) Newest(isWanted func(Revision) bool) Revision {
	for _, each := range slices.Backward(h) {
		if isWanted(each) {
			return each
		}
	}
	return Revision{}
}
