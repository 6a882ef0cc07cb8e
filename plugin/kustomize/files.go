package kustomize

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

const aboveMount = "/source/_"

// mount is where kustomize sees the request's files. It is deep, so that no chain of "../" leads from there to a real
// directory.
var mount = aboveMount + strings.Repeat("/_", 32)

// files is the disk, onto which kustomize clones remote bases, with the request's files mounted in it.
type files struct {
	filesys.FileSystem
	request plugin.Request
	charts  *charts
	// read has the content of all that kustomize has opened.
	read map[string][]byte
	// readErr is why a kustomization could not be read. kustomize would report it as missing.
	readErr error
}

// locate returns the tree that an absolute path is in, what the user calls its top, and the path within it.
func (f *files) locate(absolute string) (tree fs.FS, root, name string) {
	if inside, isMounted := strings.CutPrefix(path.Clean(absolute)+"/", mount+"/"); isMounted {
		return f.request.Files, f.request.Root, path.Clean(inside)
	}
	return os.DirFS("/"), "/", path.Join(".", absolute)
}

func (f *files) CleanedAbs(absolute string) (filesys.ConfirmedDir, string, error) {
	absolute = path.Clean(absolute)
	if !f.charts.has(absolute) {
		switch {
		case !strings.HasPrefix(absolute, aboveMount):
			return f.FileSystem.CleanedAbs(absolute)
		case !strings.HasPrefix(absolute, mount):
			return "", "", errors.New("it is outside the file tree")
		}
		tree, _, name := f.locate(absolute)
		switch info, err := fs.Stat(tree, name); {
		case err != nil:
			return "", "", &fs.PathError{Op: "find", Path: absolute, Err: fs.ErrNotExist}
		case info.IsDir():
			return filesys.ConfirmedDir(absolute), "", nil
		}
	}
	return filesys.ConfirmedDir(path.Dir(absolute)), path.Base(absolute), nil
}

func (f *files) ReadFile(absolute string) ([]byte, error) {
	if f.charts.has(absolute) {
		f.read[absolute] = f.charts.output(absolute)
		return f.read[absolute], nil
	}
	tree, _, name := f.locate(absolute)
	data, err := fs.ReadFile(tree, name)
	if err != nil {
		return nil, err
	}
	f.read[absolute] = data
	if !slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name)) {
		return data, nil
	}
	if data, err = f.charts.inflate(absolute, data); err != nil {
		f.readErr = err
	}
	return data, err
}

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
