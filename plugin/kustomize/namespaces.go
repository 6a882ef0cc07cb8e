package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A scope is what a kustomization and those that include it say of namespaces.
type scope struct {
	// nearest is for a chart that names none. outermost is where kustomize's transformers leave an object.
	nearest, outermost string
}

// A lineage is the chain of kustomizations that kustomize is in. It does not tell which one includes the file that it
// opens, but it goes depth first, so that is the deepest one which still has to include it.
type lineage []ancestor

type ancestor struct {
	scope
	// pending has the paths that it has yet to include, and cloned for each base in a Git repository.
	pending []string
}

// cloned stands for a directory whose name is not known beforehand.
const cloned = ""

var (
	remoteAddress = regexp.MustCompile(`^(\w+://|git::|[\w.-]+@[\w.-]+:|github\.com[/:])`)
	remoteFile    = regexp.MustCompile(`^https?://[^?]*\.(ya?ml|json)(\?|$)`)
)

// enter notes that kustomize has opened a kustomization, and returns its scope.
func (l *lineage) enter(directory string, k *types.Kustomization) scope {
	if !l.returnTo(directory) {
		l.returnTo(cloned)
	}
	var parent scope
	if len(*l) > 0 {
		parent = (*l)[len(*l)-1].scope
	}
	own := ancestor{scope: scope{cmp.Or(k.Namespace, parent.nearest), cmp.Or(parent.outermost, k.Namespace)}}
	for _, entry := range slices.Concat(k.Resources, k.Components, k.Generators, k.Transformers, k.Validators) {
		if !remoteAddress.MatchString(entry) {
			own.pending = append(own.pending, path.Join(directory, entry))
		} else if !remoteFile.MatchString(entry) {
			own.pending = append(own.pending, cloned)
		}
	}
	*l = append(*l, own)
	return own.scope
}

// returnTo ends the chain at the kustomization that includes a directory, if there is one.
func (l *lineage) returnTo(directory string) bool {
	for depth, each := range slices.Backward(*l) {
		if i := slices.Index(each.pending, directory); i >= 0 {
			*l = (*l)[:depth+1]
			(*l)[depth].pending = slices.Delete(each.pending, i, i+1)
			return true
		}
	}
	return false
}

// place keeps kustomize from moving a chart's object out of the namespace that it names. One that names none goes to
// the release's, as with `helm install`, where kustomize would leave it without. If the transformers take it there,
// that is left to them, so that patches and generated names still find it.
func (s scope) place(o object.Object, release string) {
	ref := o.Ref()
	if ref.Kind == "List" {
		for _, item := range o.Items("items") {
			s.place(item, release)
		}
		return
	}
	group, version := resid.ParseGroupVersion(ref.APIVersion)
	if ref.Namespace == "" && !resid.NewGvk(group, version, ref.Kind).IsClusterScoped() {
		if s.outermost == "" || s.outermost == release {
			return
		}
		o.Set(release, "metadata", "namespace")
	}
	o.Set("true", "metadata", "annotations", konfig.HelmGeneratedAnnotation)
}
