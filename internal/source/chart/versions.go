package chart

import (
	"cmp"
	"context"
	"strings"
)

// Versions keep a chart that is named without a version from being upgraded unasked.
type Versions struct {
	// Installed is what Taken was when the running revision was rendered.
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

// Label is the label whose value is a chart's NAME-VERSION. Installed may have keys like LABEL=VALUE instead of its
// usual ones.
const Label = "helm.sh/chart"

func (v *Versions) labelled(name string) string {
	prefix := Label + "=" + strings.ReplaceAll(name, "_", "+") + "-"
	for key := range v.Installed {
		version, isOfChart := strings.CutPrefix(strings.ReplaceAll(key, "_", "+"), prefix)
		if isOfChart && isVersion(version) {
			return version
		}
	}
	return ""
}

// Load is Loader.Load for a chart of an app.
func (v *Versions) Load(ctx context.Context, l Loader, ref Reference) (*Chart, error) {
	installed := cmp.Or(v.Installed[keyOf(ref, false)], v.Installed[keyOf(ref, true)], v.labelled(ref.Name))
	c, err := l.Load(ctx, ref.Keeping(installed))
	if err == nil && ref.Repo != "" {
		v.Taken[keyOf(ref, ref.Version != "")] = c.Metadata.Version
	}
	return c, err
}
