package modules

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/minion"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
)

var (
	secretNamespace = salt.Required("namespace", salt.Name, "The namespace.")
	anySecret       = param.ObjectName.WithRequired(false).WithDefault("").WithHelp("One Secret; by default all.")
	brief           = salt.Flag("brief", "Return only the data.")
	secretFiles     = salt.Required("sources", filesByKey,
		"Files, each of which becomes the key of its own name, or maps of keys to files.")
	baseEnv         = param.Saltenv.WithDefault("base")
	makeNamespace   = salt.Flag("force", "Create the Namespace if need be.")
	overwrite       = salt.Flag("update", "Replace the data of a Secret that exists.")
	makeSecret      = makeNamespace.WithDefault(true).WithHelp("Create the Secret, and its Namespace, if need be.")
	tolerateMissing = makeSecret.WithHelp("Count a Secret that does not exist as a success.")
)

func k8sSecretFunctions() []salt.Function {
	const example = "shop tls salt://tls.key"
	getSecrets := deprecated("get_secrets", "show_secret", "shop", k8sGetSecrets, secretNamespace, anySecret,
		apiserverURL, decode, brief)
	getSecrets.Redaction = salt.ShowsSecrets
	return []salt.Function{
		getSecrets,
		deprecated("create_secret", "create_secret", example, k8sCreateSecret,
			secretNamespace, param.Name, secretFiles, apiserverURL, makeNamespace, overwrite, baseEnv),
		deprecated("update_secret", "replace_secret", example, k8sUpdateSecret, secretNamespace, param.Name,
			secretFiles, apiserverURL, makeSecret, baseEnv),
		deprecated("delete_secret", "delete_secret", "shop tls", k8sDeleteSecret, secretNamespace, param.Name,
			apiserverURL, tolerateMissing),
	}
}

func filesByKey(value any) (map[string]string, error) {
	var files python.Map
	for _, item := range python.AsList(value) {
		named, isMap := item.(python.Map)
		if !isMap {
			named = python.Map{{Key: path.Base(fmt.Sprint(item)), Value: item}}
		}
		for key := range named.All() {
			if files.Has(key) {
				return nil, fmt.Errorf("gives the key %s twice", key)
			}
		}
		files = append(files, named...)
	}
	return salt.TextMap(files)
}

func secretOf(call *salt.Call) object.Ref {
	return kube.Secrets.Ref(secretNamespace.Of(call), param.Name.Of(call))
}

func k8sGetSecrets(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	return oneOrAll(ctx, c, kube.Secrets, secretOf(call), func(secret object.Object) any {
		if decode.Of(call) {
			decodeData(secret)
		}
		if brief.Of(call) {
			return secret.Map("data")
		}
		return map[string]any(secret)
	})
}

func k8sCreateSecret(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	return storeFiles(ctx, call, c, true, overwrite.Of(call))
}

func k8sUpdateSecret(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	return storeFiles(ctx, call, c, makeSecret.Of(call), true)
}

func storeFiles(ctx context.Context, call *salt.Call, c *kube.Client, mayCreate, mayUpdate bool) (any, error) {
	ref := secretOf(call)
	secret, err := c.Find(ctx, kube.Secrets, ref)
	write, verb := c.Replace, "updated"
	switch {
	case err != nil:
		return nil, err
	case secret != nil && !mayUpdate:
		return likeAState(ref.Name, false, "Secret "+ref.Name+" is already present", nil), nil
	case secret == nil && !mayCreate:
		return likeAState(ref.Name, false, "Secret "+ref.Name+" does not exist", nil), nil
	case secret == nil:
		secret, write, verb = ref.Object(), c.Create, "created"
	}
	keys, err := loadFiles(call, secret)
	if err == nil && verb == "created" && makeNamespace.Of(call) {
		_, err = ensureNamespace(ctx, c, ref.Namespace)
	}
	if err != nil {
		return nil, err
	}
	_, err = write(ctx, kube.Secrets, secret, owner.Update)
	result := likeAState(ref.Name, true, "Secret "+ref.Name+" "+verb, map[string]any{"data": keys})
	return result, binding.Explain(secret, "write", err, &call.Job.Secrets)
}

// loadFiles makes the call's files the Secret's data, and returns their keys.
func loadFiles(call *salt.Call, secret object.Object) ([]string, error) {
	files, data := secretFiles.Of(call), map[string]any{}
	for key, location := range files {
		content, err := source.ReadFile(minion.Of(call), location, baseEnv.Of(call))
		if err != nil {
			return nil, err
		}
		data[key] = base64.StdEncoding.EncodeToString(content)
	}
	secret["data"] = data
	return slices.Sorted(maps.Keys(files)), nil
}

func k8sDeleteSecret(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	ref := secretOf(call)
	reply, err := c.Delete(ctx, kube.Secrets, ref.Object(), kube.DeleteOptions{})
	result, comment := true, fmt.Sprintf("Removed secret %s in %s namespace", ref.Name, ref.Namespace)
	if reply == nil {
		result, comment = tolerateMissing.Of(call), "Secret "+ref.Name+" does not exist"
	}
	return likeAState(ref.Name, result, comment, nil), kube.Explain(ref, "delete", err)
}
