package guard

import (
	"encoding/json"
	"fmt"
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

// checkText prepares a person's free text for the store.
func checkText(what, text string) (string, error) {
	if n := utf8.RuneCountInString(text); n > MaxMessage {
		return "", fmt.Errorf("the %s has %d characters and the limit is %d: shorten it", what, n, MaxMessage)
	}
	return Redact(strings.TrimSpace(text)), nil
}

func checkID[T ~string](what string, id T) (T, error) { return clean.ID(what, id) }

func checkName(what string, name store.Name) (store.Name, error) { return clean.Name(what, name) }

func clip(text string, most int) string { return clean.Clip(text, most) }

// RedactJSON masks card numbers in the keys, strings and numbers of a JSON value. Text that isn't JSON becomes a string.
func RedactJSON(raw json.RawMessage) json.RawMessage { return clean.JSON(raw) }
