package kustomize

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// rewordings are made in this order.
var rewordings = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	// What kustomize adds for each kustomization on the way to the error, and for trying a file as a directory and the
	// reverse.
	{regexp.MustCompile(`accumulation err='accumulating resources from '[^']*': read [^']*': |': must build at directory: .*`), ""},
	{regexp.MustCompile(`accumulation err='accumulating resources from '[^']*': '[^']*' must resolve to a file': `), ""},
	{regexp.MustCompile(`accumulating (resources|components): |accumulation err='|recursed accumulation of path '[^']*': `), ""},
	// Where it prints a whole object, a patch or a generator's input, any of which may hold a secret.
	{regexp.MustCompile("(?s) with config: `.*?\\n`"), ""},
	{regexp.MustCompile(`(?s)(in object|patch:|JSON patch from) .*`), "$1 " + redact.Hidden},
	{regexp.MustCompile(`(?s)(map\[|\{").*`), redact.Hidden},
	{regexp.MustCompile(`(?s)literal sources? .*`), "each of a generator's literals must be KEY=VALUE"},
	{regexp.MustCompile(`(?s)line \[.*invalid utf8.*`), "not UTF-8; save the file as UTF-8"},
}

// explain rewords an error of kustomize for the user, without the secrets of the files that it has read.
func (f *files) explain(err error) error {
	if err == nil {
		return nil
	}
	text := cmp.Or(f.readErr, err).Error()
	for _, each := range rewordings {
		text = each.pattern.ReplaceAllString(text, each.replacement)
	}
	text = strings.NewReplacer(mount+"/", f.request.Root, mount, f.request.Root).Replace(text)
	if f.readErr == nil {
		text = f.request.Root + f.request.Path + ": " + text
	}
	return errors.New(f.secrets().Scrub(text))
}

// secrets returns the values of Secrets, of charts, and of the literals and variables from which Secrets are generated.
func (f *files) secrets() *redact.Secrets {
	secrets := &redact.Secrets{}
	for name, data := range f.read {
		documents, _ := manifest.Parse(name, string(data)) // none, if it is no manifest
		for _, document := range documents {
			secrets.Learn(document.Object())
			secrets.LearnValues(document.Object())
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
