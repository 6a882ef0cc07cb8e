package states

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

const (
	minLength, maxLength = 8, 4096
	// alphabet needs no quoting in a URL, a shell or a file of settings.
	alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
)

var (
	generatedKeys = salt.Required("keys", salt.TextList, "The keys that must have a value.")
	secretLength  = salt.Optional("length", salt.Count,
		"How many letters and digits a new value has: 8 to 4096.").WithDefault(int64(32))
)

var secretGenerated = salt.Function{
	Name: "kubernetes.secret_generated",
	Doc: `Ensure that a Secret has the given keys, and generate a random value for each missing one.

It makes the Secret if need be. It never changes, removes or shows a value.`,
	Example: `db:
  kubernetes.secret_generated:
    - namespace: shop
    - keys: [password]`,
	Params:   salt.List(partName, generatedKeys, partNamespace, secretLength),
	Keywords: salt.List(partObject),
	Effect:   salt.Previewable,
	Run:      binding.SharingReads(runSecretGenerated),
}

// A generator fills in the keys that a Secret lacks.
type generator struct {
	call *salt.Call
	// added are those that the latest fill found missing.
	added []string
}

func (g *generator) fill(secret object.Object) error {
	g.added = nil
	for _, key := range generatedKeys.Of(g.call) {
		if _, has := secret.Map("data")[key]; has {
			continue
		}
		value, err := g.newValue()
		if err != nil {
			return err
		}
		secret.Set(base64.StdEncoding.EncodeToString(value), "data", key)
		g.added = append(g.added, key)
	}
	return nil
}

// newValue gives a preview a placeholder.
func (g *generator) newValue() ([]byte, error) {
	value := bytes.Repeat([]byte("x"), int(secretLength.Of(g.call)))
	for i := 0; i < len(value) && !g.call.DryRun; i++ {
		n, err := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet))))
		if err != nil {
			return nil, err
		}
		value[i] = alphabet[n.Int64()]
	}
	return value, nil
}

func runSecretGenerated(ctx context.Context, call *salt.Call) (any, error) {
	if length := secretLength.Of(call); length < minLength || length > maxLength {
		return nil, fmt.Errorf("'length' must be from %d to %d", minLength, maxLength)
	}
	if len(generatedKeys.Of(call)) == 0 {
		return nil, errors.New("'keys' must not be empty")
	}
	c, err := connection.Open(call)
	if err != nil {
		return nil, err
	}
	ref := targetOf(call, kube.Secrets)
	g, e := &generator{call: call}, binding.NewEngine(call, c)
	mayLoseKeys, manager := e.Predicted(ref) != engine.Unchanged, owner.OfState("secret_generated", call.Subject)
	changes, err := e.EditOrCreate(ctx, engine.Object{Desired: ref.Object()}, manager, g.fill)
	switch change := changes[0]; {
	case err != nil:
		return nil, explainOne(changes, err)
	case change.Action == engine.Unchanged && mayLoseKeys:
		return salt.Outcome{
			Comment: ref.String() + " has these keys, unless an earlier state removes one", Undecided: true,
		}, nil
	}
	keys := strings.Join(g.added, ", ")
	return describeChanges("applied", changes, call.DryRun, comments{
		done: "Values generated for " + keys, predicted: "Values would be generated for " + keys,
		same: ref.String() + " already has these keys",
	}), nil
}
