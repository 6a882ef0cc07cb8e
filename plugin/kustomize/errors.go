package kustomize

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/mask"
)

var (
	// quotations are where kustomize prints a whole object, a patch, or a generator's input, any of which may hold a secret.
	quotations = regexp.MustCompile(`(?s)(in object|literal sources?|\[?patch:|parse SM or JSON patch from) .*|map\[.*|\{".*`)
	// wrappings are what it adds for each kustomization on the way to the fault.
	wrappings = regexp.MustCompile(`accumulating (resources|components): |accumulation err='accumulating resources from '[^']*': (read|'[^']*' must resolve)[^\n]*?': |recursed accumulation of path '[^']*': `)
)

// explain words an error of kustomize for the user, without the secrets of the files that it has read.
func (f *files) explain(err error) error {
	if err == nil {
		return nil
	}
	text := wrappings.ReplaceAllString(cmp.Or(f.fault, err).Error(), "")
	text = quotations.ReplaceAllString(text, "$1 "+mask.Hidden)
	text = strings.NewReplacer(mount+"/", f.request.Root, mount, f.request.Root).Replace(text)
	text = aboveMount.ReplaceAllString(text, f.request.Root+"..")
	if f.fault == nil {
		text = f.request.Root + f.request.Path + ": " + text
	}
	return errors.New(f.secrets().Scrub(text))
}

var aboveMount = regexp.MustCompile(`/source(/_)+`)

// secrets returns the values of Secrets, of charts, and of the literals and variables from which Secrets are generated.
func (f *files) secrets() *mask.Secrets {
	secrets := &mask.Secrets{}
	for name, data := range f.read {
		documents, _ := manifest.Parse(name, string(data)) // none, if it is no manifest
		for _, document := range documents {
			secrets.Learn(document.Object())
			secrets.LearnValues(map[string]any(document.Object()))
		}
		var k types.Kustomization
		_ = k.Unmarshal(data) // likewise
		for _, generator := range k.SecretGenerator {
			lines := generator.LiteralSources
			for _, variables := range generator.EnvSources {
				lines = append(lines, strings.Split(string(f.read[path.Join(path.Dir(name), variables)]), "\n")...)
			}
			for _, line := range lines {
				secrets.Add(line[strings.Index(line, "=")+1:])
			}
		}
	}
	return secrets
}
