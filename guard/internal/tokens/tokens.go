// Package tokens signs and checks the tokens of customers and outside agents, with a secret in the key folder. Whether one
// has been revoked is for the books to say.
package tokens

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"countersign/store"
)

const (
	secretFile  = "token.secret"
	secretBytes = 32
	issuer      = "countersign"
)

// ErrBad is the one error for a token that is forged, expired, revoked or another store's.
var ErrBad = errors.New("the token is missing, invalid, expired or revoked: ask a lead for one from `console token`")

// secret signs tokens. It is made when the first one is issued, and read at each use, so that replacing or removing it
// ends every token at once.
func secret(keyDir string, create bool) ([]byte, error) {
	path := filepath.Join(keyDir, secretFile)
	secret, err := os.ReadFile(path) //nolint:gosec // the user names the folder
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && !create:
		return nil, ErrBad
	case missing:
		secret = []byte(rand.Text() + rand.Text() + "\n")
		err = store.ReplaceFile(path, secret, true)
	}
	if secret = bytes.TrimSpace(secret); err == nil && len(secret) < secretBytes {
		err = fmt.Errorf("%s is damaged: put back a good copy, or remove it and issue new tokens", path)
	}
	return secret, err
}

// Sign gives the text of a token. The caller must be the store's only writer, since the first token makes the secret.
func Sign(keyDir string, token store.Token) (string, error) {
	secret, err := secret(keyDir, true)
	if err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Issuer: issuer, ID: string(token.ID), Subject: Subject(token),
		ExpiresAt: jwt.NewNumericDate(token.Expires.Add(time.Second - 1)), // whole seconds; the store has the exact time
	}).SignedString(secret)
}

// Check checks a token's signature and age, and returns what it says of itself.
func Check(keyDir, signed string, now func() time.Time) (id store.TokenID, subject string, err error) {
	secret, err := secret(keyDir, false)
	if err != nil {
		return "", "", err
	}
	var claims jwt.RegisteredClaims
	if _, err := jwt.ParseWithClaims(signed, &claims, func(*jwt.Token) (any, error) { return secret, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithIssuer(issuer), jwt.WithExpirationRequired(),
		jwt.WithStrictDecoding(), jwt.WithTimeFunc(now),
	); err != nil {
		return "", "", ErrBad
	}
	return store.TokenID(claims.ID), claims.Subject, nil
}

// ID is the id of a token that is given by its id or whole. It checks nothing.
func ID(idOrToken string) store.TokenID {
	var claims jwt.RegisteredClaims
	if _, _, err := jwt.NewParser().ParseUnverified(strings.TrimSpace(idOrToken), &claims); err != nil {
		claims.ID = strings.ToUpper(strings.TrimSpace(idOrToken))
	}
	return store.TokenID(claims.ID)
}

// Subject names whose a token is.
func Subject(token store.Token) string {
	if token.Agent != "" {
		return "agent:" + string(token.Agent)
	}
	return "customer:" + string(token.Customer)
}

// Live says whether a token is neither revoked nor expired.
func Live(token store.Token, now time.Time) bool { return !token.Revoked && now.Before(token.Expires) }
