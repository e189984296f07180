package guard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"countersign/guard/internal/clean"
	"countersign/store"
)

// Limits on what comes in.
const (
	// MaxMessage is the most characters in a chat message or a note.
	MaxMessage = 10_000
	// MaxProposal is the most bytes in a proposal, transcript and evidence included.
	MaxProposal = 1 << 20

	maxID = clean.MaxID
)

// Redact masks every card number in text. All text passes through it before it is stored, shown or sent to a model.
func Redact(text string) string { return clean.Text(text) }

// masked keeps a card number out of an error that quotes its input.
func masked(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err}
}

type maskedError struct{ error }

func (e maskedError) Error() string { return Redact(e.error.Error()) }
func (e maskedError) Unwrap() error { return e.error }

// RedactJSON masks card numbers in the keys, strings and numbers of a JSON value. Text that isn't JSON becomes a string.
func RedactJSON(raw json.RawMessage) json.RawMessage {
	var value any
	if decodeJSON(raw, &value) != nil {
		value = string(raw)
	}
	clean, _ := json.Marshal(redactValue(value)) // what was decoded can be encoded
	return clean
}

// decodeJSON keeps numbers as they were written, since a float would round an amount or an id.
func decodeJSON(raw []byte, into any) error {
	if !json.Valid(raw) {
		return json.Unmarshal(raw, into)
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func redactValue(value any) any {
	switch v := value.(type) {
	case string:
		return Redact(v)
	case json.Number:
		if masked := Redact(string(v)); masked != string(v) {
			return masked
		}
	case []any:
		for i := range v {
			v[i] = redactValue(v[i])
		}
	case map[string]any:
		clean := make(map[string]any, len(v))
		for key, item := range v {
			clean[Redact(key)] = redactValue(item)
		}
		return clean
	}
	return value
}

// checkText prepares a person's free text for the store.
func checkText(what, text string) (string, error) {
	if n := utf8.RuneCountInString(text); n > MaxMessage {
		return "", fmt.Errorf("the %s has %d characters and the limit is %d: shorten it", what, n, MaxMessage)
	}
	return Redact(strings.TrimSpace(text)), nil
}

func checkID[T ~string](what string, id T) (T, error) { return clean.ID(what, id) }

func checkName(what string, name store.Name) (store.Name, error) { return clean.Name(what, name) }

var typedID = regexp.MustCompile(`^#?([A-Z]*)-?(\d+)$`)

// numbered puts an id that the gate gave out in its stored form: 12, h12 and H-12 are all H-12.
func numbered[T ~string](prefix string, id T) T {
	parts := typedID.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(string(id))))
	if parts == nil || parts[1] != "" && parts[1] != prefix {
		return id
	}
	return T(prefix + "-" + parts[2])
}

func clip(text string, most int) string { return clean.Clip(text, most) }
