package source

import (
	"context"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginhost"
)

// A Host is the machine on which a source is loaded.
type Host interface {
	FileServer
	Settings
	// Render runs a file through its template engine.
	Render(ctx context.Context, t Template) (Rendered, error)
	// Warn is safe for concurrent use.
	Warn(message string)
	// Secrets is the set that the loader adds credentials and secret values to.
	Secrets() *redact.Secrets
}

// A FileServer gives the files at salt:// addresses and URLs.
type FileServer interface {
	// Fetch puts a file on the disk, and returns its path. That is empty if there is no such file.
	Fetch(location, saltenv string) (path string, err error)
	// Files and Directories return at least those whose paths start with prefix.
	Files(prefix, saltenv string) ([]string, error)
	Directories(prefix, saltenv string) ([]string, error)
	// RefreshLists returns how old a list of files may be from now on: 0 if the server has dropped its cache.
	RefreshLists() (maxAge time.Duration, err error)
	// Checksum reads a source_hash, which may itself be the location of a file of hashes.
	Checksum(location, sourceHash, saltenv string) (algorithm, sum string, err error)
}

// Settings are those of plugins and charts. Each is read only when a source needs it.
type Settings interface {
	// Plugin returns the program of a plugin that is not built in.
	Plugin(name string) (pluginhost.Program, error)
	PluginTimeout() (time.Duration, error)
	CacheDirectory() (string, error)
	Repositories() ([]Repository, error)
}

// A Template is a file that is to be rendered.
type Template struct {
	Engine, Text string
	// Address and Saltenv say where the file is from, and Path where it is on the disk.
	Address, Saltenv, Path string
}

// A Rendered is a file's text, after its template engine.
type Rendered struct {
	Source, Text string
	// Engine says who rendered it, and Reason why that was Salt.
	Engine, Reason string
}
