package chart

import (
	"cmp"
	"context"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Versions keep a chart that is named without a version from being upgraded unasked.
type Versions struct {
	// Installed are what Taken was for the set that runs now.
	Installed map[string]string
	// Taken has the version of each chart that has been loaded from a repository.
	Taken map[string]string
}

// NewVersions starts from those that are installed, which may be nil.
func NewVersions(installed map[string]string) *Versions {
	return &Versions{Installed: installed, Taken: map[string]string{}}
}

// keyOf is stored in the records of apps. One set may have a chart both with and without a version.
func keyOf(ref Reference, hasVersion bool) string {
	key := strings.TrimRight(WithoutCredentials(ref.Repo), "/") + "/" + ref.Name
	if hasVersion {
		key += "@"
	}
	return key
}

// Keeping returns the reference with the version that is installed, unless it asks for one itself.
func (ref Reference) Keeping(installed string) Reference {
	if ref.Repo != "" && ref.Version == "" && ref.Digest == "" && installed != "" {
		ref.Version, ref.isKept = installed, true
	}
	return ref
}

// Label is the one whose value is NAME-VERSION. Installed may have keys like LABEL=VALUE in the place of its own.
const Label = "helm.sh/chart"

func (v *Versions) labelled(name string) string {
	for key := range v.Installed {
		version, isOfChart := strings.CutPrefix(strings.ReplaceAll(key, "_", "+"), Label+"="+strings.ReplaceAll(name, "_", "+")+"-")
		if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); isOfChart && err == nil {
			return version
		}
	}
	return ""
}

// Load is Loader.Load for a chart of an app.
func (v *Versions) Load(ctx context.Context, l Loader, ref Reference) (*Chart, error) {
	c, err := l.Load(ctx, ref.Keeping(cmp.Or(v.Installed[keyOf(ref, false)], v.Installed[keyOf(ref, true)], v.labelled(ref.Name))))
	if err == nil && ref.Repo != "" {
		v.Taken[keyOf(ref, ref.Version != "")] = c.Metadata.Version
	}
	return c, err
}
