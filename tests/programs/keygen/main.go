// Command keygen writes a new OpenPGP key, for tests that sign charts: NAME.secret and NAME.public.
package main

import (
	"bytes"
	"errors"
	"log"
	"os"

	"github.com/ProtonMail/go-crypto/openpgp"
)

func main() {
	key, err := openpgp.NewEntity("signer", "", "", nil)
	if err != nil {
		log.Fatal(err)
	}
	var secret, public bytes.Buffer
	if err := errors.Join(
		key.SerializePrivate(&secret, nil), os.WriteFile(os.Args[1]+".secret", secret.Bytes(), 0o600),
		key.Serialize(&public), os.WriteFile(os.Args[1]+".public", public.Bytes(), 0o600),
	); err != nil {
		log.Fatal(err)
	}
}
