// Package trail appends records to a signed Merkle tree (RFC 6962), and keeps the side records that they vouch for.
package trail

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"golang.org/x/mod/sumdb/note"

	"countersign/store"
)

const (
	keyFile        = "trail.key"
	checkpointFile = "trail.checkpoint"
	keyName        = "countersign"
)

// ErrNoKey means that the key folder has no key.
var ErrNoKey = errors.New("the signing key is missing")

// Key signs a trail's checkpoints, and keeps a copy of the newest beside itself.
type Key struct {
	// Public is all that a checker needs.
	Public string

	dir      string // empty while the store is a draft, whose checkpoints must not replace the real one's
	signer   note.Signer
	verifier note.Verifier
	private  string
	// last is the newest checkpoint known to be signed. Checking a signature costs as much as the rest of a decision.
	last atomic.Pointer[signedTree]
}

// Private is the text of the key's file.
func (k *Key) Private() string { return k.private }

// LoadKey reads the key in dir.
func LoadKey(dir string) (*Key, error) {
	path := filepath.Join(dir, keyFile)
	data, err := os.ReadFile(path) //nolint:gosec // the user names the folder
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w from %s: put %s back, name its folder, or run `console restore` with a backup that has it", ErrNoKey, dir, keyFile)
	} else if err != nil {
		return nil, fmt.Errorf("can't read the signing key: %w", err)
	}
	key, err := ParseKey(string(data))
	if err != nil {
		return nil, fmt.Errorf("the signing key %s is damaged: put back a good copy, or run `console restore` with a backup that has it", path)
	}
	key.dir = dir
	return key, nil
}

// ParseKey reads the text of a key's file. The key keeps no copies of checkpoints.
func ParseKey(private string) (key *Key, err error) {
	private = strings.TrimSpace(private)
	key = &Key{private: private}
	if key.signer, err = note.NewSigner(private); err != nil {
		return nil, err
	}
	// NewSigner has checked the form: PRIVATE+KEY+name+hash+base64(algorithm, seed).
	seed, _ := base64.StdEncoding.DecodeString(strings.SplitN(private, "+", 5)[4])
	public, _ := ed25519.NewKeyFromSeed(seed[1:]).Public().(ed25519.PublicKey)
	if key.Public, err = note.NewEd25519VerifierKey(key.signer.Name(), public); err != nil {
		return nil, err
	}
	key.verifier, err = note.NewVerifier(key.Public)
	return key, err
}

// DraftKey is the key for a store that is being built: the one in dir, made if there is none. Unless the new store is
// to replace one, it refuses a folder that has signed another trail.
func DraftKey(dir string, replace bool) (*Key, error) {
	if _, err := os.Stat(filepath.Join(dir, checkpointFile)); err == nil && !replace {
		return nil, fmt.Errorf("%s holds the key and checkpoint of a store that isn't here: run `console restore`, "+
			"or remove %s to start afresh", dir, checkpointFile)
	}
	if _, err := os.Stat(filepath.Join(dir, keyFile)); errors.Is(err, fs.ErrNotExist) {
		if err := writeKey(dir); err != nil {
			return nil, fmt.Errorf("can't make the signing key: %w", err)
		}
	}
	key, err := LoadKey(dir)
	if err != nil {
		return nil, err
	}
	key.dir = ""
	return key, nil
}

func writeKey(dir string) error {
	private, _, err := note.GenerateKey(rand.Reader, keyName)
	if err != nil {
		return err
	}
	return SaveKey(dir, private)
}

// SaveKey writes the key's file.
func SaveKey(dir, private string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return store.ReplaceFile(filepath.Join(dir, keyFile), []byte(private+"\n"), true)
}

// Keep writes the copy of the newest checkpoint. It isn't flushed: a copy that is behind the store is harmless.
func Keep(dir string, checkpoint []byte) error {
	return store.ReplaceFile(filepath.Join(dir, checkpointFile), checkpoint, false)
}

// Kept is the copy of the newest checkpoint in dir, or nil.
func Kept(dir string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(dir, checkpointFile)) //nolint:gosec // as above
	if errors.Is(err, fs.ErrNotExist) || len(data) == 0 && err == nil {
		return nil, nil
	}
	return data, err
}

// Kept is the copy of the newest checkpoint beside the key, or nil.
func (k *Key) Kept() ([]byte, error) {
	if k.dir == "" {
		return nil, nil
	}
	return Kept(k.dir)
}
