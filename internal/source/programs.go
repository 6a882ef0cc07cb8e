package source

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginhost"
)

var (
	pluginsSetting = salt.Param{Name: "kubernetes.plugins", Type: salt.Mapping}
	timeoutSetting = salt.Param{Name: "kubernetes.plugin_timeout", Type: salt.Seconds, Default: int64(120)}
	cacheSetting   = salt.Param{Name: "cachedir", Type: salt.Name, Required: true}

	programPath = salt.Param{Name: "path", Required: true, Type: func(value any) (any, error) {
		if path, _ := value.(string); !filepath.IsAbs(path) {
			return nil, errors.New("must be an absolute path")
		}
		return value, nil
	}}
	programSum = salt.Param{Name: "sha256", None: salt.NoneIsRefused, Type: func(value any) (any, error) {
		sum, err := hex.DecodeString(strings.TrimSpace(fmt.Sprint(value)))
		if err != nil || len(sum) != sha256.Size {
			return nil, errors.New("must be 64 hexadecimal digits")
		}
		return sum, nil
	}}
)

// minionSetting reads the minion's own config alone. Pillar and grains must not be able to name a program.
func minionSetting[T any](call *salt.Call, p salt.Param) (value T, err error) {
	return setting[T](call.MinionSettings, p)
}

func setting[T any](read func(prefix string) (python.Map, error), p salt.Param) (value T, err error) {
	settings, err := read(p.Name)
	if err != nil {
		return value, err
	}
	found := settings.Get(p.Name)
	if found == "" { // which a missing pillar value renders to
		found = nil
	}
	args, err := salt.Bind([]salt.Param{p}, python.Map{{Key: p.Name, Value: found}})
	if err != nil {
		return value, fmt.Errorf("the setting %w", err)
	}
	return salt.Arg[T](args, p), nil
}

// bindBlock binds one entry of a setting. An unknown key may be a checksum or a password that would go unused.
func bindBlock(setting salt.Param, name string, block any, params ...salt.Param) (args salt.Args, err error) {
	given, isMap := block.(python.Map)
	if !isMap {
		err = errors.New("it must be a map")
	} else if args, err = salt.Bind(params, given); err == nil && args.Unknown != nil {
		err = fmt.Errorf("'%s' is unknown", args.Unknown[0])
	}
	if err != nil {
		return args, fmt.Errorf("'%s' in the setting %s: %w", name, setting.Name, err)
	}
	return args, nil
}

func (l *loader) program(name string) (p pluginhost.Program, err error) {
	p.Name = name
	if p.Timeout, err = minionSetting[time.Duration](l.call, timeoutSetting); err != nil {
		return p, err
	}
	if !l.hasOthersPlugin() {
		p.Args = []string{"plugin", name}
		p.Path, err = os.Executable()
		return p, err
	}
	plugins, err := minionSetting[python.Map](l.call, pluginsSetting)
	if err != nil {
		return p, err
	}
	if !plugins.Has(name) {
		return p, fmt.Errorf("the minion's config has no plugin '%.80s' in %s; pillar and arguments cannot name a program", name, pluginsSetting.Name)
	}
	args, err := bindBlock(pluginsSetting, name, plugins.Get(name), programPath, programSum)
	if err == nil {
		p.Path, p.SHA256 = salt.Arg[string](args, programPath), salt.Arg[[]byte](args, programSum)
	}
	return p, err
}
