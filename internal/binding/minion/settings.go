package minion

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginhost"
)

// The settings.
var (
	plugins       = salt.Key("kubernetes.plugins", salt.Mapping)
	pluginTimeout = salt.Key("kubernetes.plugin_timeout", salt.Seconds).WithDefault(int64(120))
	cacheDir      = salt.Key("cachedir", salt.Name).WithRequired(true)
	repositories  = salt.Key("kubernetes.helm_repositories", salt.Mapping)
	// listAge is a second more than the default of the master's fileserver_list_cache_time.
	listAge = salt.Key("kubernetes.file_list_age", salt.Seconds).WithDefault(int64(21))
)

// The keys of a plugin and of a repository.
var (
	programPath = salt.Key("path", absolutePath).WithRequired(true)
	programSum  = salt.Key("sha256", checksum).RefusingNone()

	username  = salt.Key("username", salt.Text)
	password  = salt.Key("password", salt.Text)
	authority = salt.Key("ca", salt.Text)
	plainHTTP = salt.Key("plain_http", salt.Bool)
)

func absolutePath(value any) (string, error) {
	path, _ := value.(string)
	if !filepath.IsAbs(path) {
		return "", errors.New("must be an absolute path")
	}
	return path, nil
}

func checksum(value any) ([]byte, error) {
	sum, err := hex.DecodeString(strings.TrimSpace(fmt.Sprint(value)))
	if err != nil || len(sum) != sha256.Size {
		return nil, errors.New("must be 64 hexadecimal digits")
	}
	return sum, nil
}

func setting[T any](read func(prefix string) (python.Map, error), p salt.Param[T]) (value T, err error) {
	settings, err := read(p.Name)
	if err != nil {
		return value, err
	}
	found := settings.Get(p.Name)
	if found == "" { // which a missing pillar value renders to
		found = nil
	}
	args, err := salt.Bind(salt.List(p), python.Map{{Key: p.Name, Value: found}})
	if err != nil {
		return value, fmt.Errorf("the setting %w", err)
	}
	return p.Of(args), nil
}

// bindBlock binds one entry of a setting. It refuses an unknown key, which may be a misspelt checksum or password.
func bindBlock(setting, name string, block any, params ...salt.Listable) (args salt.Args, err error) {
	if given, isMap := block.(python.Map); isMap {
		args, err = salt.BindKnown(salt.List(params...), given, "'%s' is unknown")
	} else {
		err = errors.New("it must be a map")
	}
	if err != nil {
		return args, fmt.Errorf("'%s' in the setting %s: %w", name, setting, err)
	}
	return args, nil
}

// Plugin reads the minion's own config alone, since pillar and grains must not be able to name a program.
func (h Host) Plugin(name string) (p pluginhost.Program, err error) {
	configured, err := setting(h.call.MinionSettings, plugins)
	if err != nil {
		return p, err
	}
	if !configured.Has(name) {
		const remedy = "pillar and arguments cannot name a program"
		return p, fmt.Errorf("the minion's config has no plugin '%.80s' in %s; %s", name, plugins.Name, remedy)
	}
	args, err := bindBlock(plugins.Name, name, configured.Get(name), programPath, programSum)
	if err != nil {
		return p, err
	}
	return pluginhost.Program{Path: programPath.Of(args), SHA256: programSum.Of(args)}, nil
}

// PluginTimeout reads the minion's own config alone.
func (h Host) PluginTimeout() (time.Duration, error) {
	return setting(h.call.MinionSettings, pluginTimeout)
}

// CacheDirectory returns the minion's.
func (h Host) CacheDirectory() (string, error) { return setting(h.call.MinionSettings, cacheDir) }

// Repositories returns those for which the settings have credentials.
func (h Host) Repositories() (all []source.Repository, err error) {
	configured, err := setting(h.call.Settings, repositories)
	for address, block := range configured.All() {
		name := source.WithoutCredentials(address)
		args, err := bindBlock(repositories.Name, name, block, username, password, authority, plainHTTP)
		if err != nil {
			return nil, err
		}
		all = append(all, source.Repository{Address: address, Credentials: source.Credentials{
			Username: username.Of(args), Password: password.Of(args), CA: authority.Of(args),
			PlainHTTP: plainHTTP.Of(args),
		}})
	}
	return all, err
}
