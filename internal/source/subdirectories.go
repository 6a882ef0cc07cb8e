package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// LoadSubdirectories loads all manifests below a directory, and then gives visit
// the documents of each subdirectory, in the order of their names.
func LoadSubdirectories(ctx context.Context, call *salt.Call, where string, request Request, visit func(name string, documents []manifest.Document)) error {
	where = strings.TrimSpace(where)
	if !strings.HasPrefix(where, saltScheme) && !filepath.IsAbs(strings.TrimPrefix(where, "file://")) {
		return errors.New("'source' must be a directory, by salt:// address or absolute path")
	}
	l, bySubdirectory := newLoader(ctx, call, request), map[string][]manifest.Document{}
	err := l.eachFile(where, func(f file, text string) error {
		name, _, isBelow := strings.Cut(f.relative, "/")
		if !isBelow {
			return fmt.Errorf("%s is in no subdirectory of a group, and so in no app", f.name())
		}
		l.documents = bySubdirectory[name]
		err := l.addFile(f, text)
		bySubdirectory[name] = l.documents
		return err
	})
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(bySubdirectory)) {
		visit(name, bySubdirectory[name])
	}
	return nil
}
