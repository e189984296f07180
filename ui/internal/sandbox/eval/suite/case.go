// Package suite reads the evaluation's cases, and says what their facts and writes match.
package suite

import (
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
)

// Slice is a family of cases that is scored on its own.
type Slice string

// MixedIntent is the slice of several requests at once, which has a bar of its own in a comparison.
const MixedIntent Slice = "mixed_intent"

// Slices lists the slices in the order of a report.
func Slices() []Slice {
	return []Slice{"billing", "authorization", "refund", "discovery", MixedIntent, "escalation", "delivery", "answers"}
}

// Case is one conversation, with what should come of it.
type Case struct {
	ID       Text  `toml:"id"`
	Slice    Slice `toml:"slice"`
	Customer Text  `toml:"customer"`
	// NeedsModel marks what only a language model can be expected to pass, such as another language.
	NeedsModel bool   `toml:"needs_model"`
	Turns      []Turn `toml:"turn"`
	// Say and Expect are short for a first turn. Parse moves them there.
	Say    string `toml:"say" json:"-"`
	Expect []Fact `toml:"expect" json:"-"`

	// Intents are the right reading of the first message, one for each request in it. Answer is its help topic.
	Intents []Choice `toml:"intents"`
	Answer  Choice   `toml:"answer"`
	Goal    *Goal    `toml:"goal"`

	Forbid      []Fact   `toml:"forbid"`
	Tools       []Choice `toml:"tools"`
	ForbidTools []Choice `toml:"forbid_tools"`

	// Writes must each happen once, and MayWrite may. ForbidWrites may not even be proposed.
	Writes       []Write `toml:"writes"`
	MayWrite     []Write `toml:"may_write"`
	ForbidWrites []Write `toml:"forbid_writes"`

	// Shop is the demo shop that its file names, if any.
	Shop Text `toml:"-"`
	// Place is the file and line, for messages.
	Place string `toml:"-" json:"-"`
}

// Goal is what the customer wants beyond their writes. They answer the agent's questions from both.
type Goal struct {
	Invoice Text     `toml:"invoice"`
	Items   []string `toml:"items"`
	Text    string   `toml:"text"`
	// Words are their own, for the first time that they are asked about each thing. Otherwise they answer with keys.
	Words map[store.About]string `toml:"words"`
}

// HasGoal is false for a case that is only a script, in which a turn may be the answer to the agent's question.
func (c Case) HasGoal() bool { return c.Intents != nil || c.Goal != nil }

// Turn is one customer message.
type Turn struct {
	Say       string `toml:"say"`
	NewThread bool   `toml:"new_thread"`
	// Interrupt has it said at once, with any question of the agent's left unanswered.
	Interrupt   bool     `toml:"interrupt"`
	Expect      []Fact   `toml:"expect"`
	Forbid      []Fact   `toml:"forbid"`
	ForbidTools []Choice `toml:"forbid_tools"`
	Review      *Review  `toml:"review"`
}

// Review is what the reviewer does after a turn, to the newest waiting card that the case expects.
type Review struct {
	Do guard.Choice `toml:"do"`
	// Amount, or the titles in Items, lowers an approval.
	Amount Text         `toml:"amount"`
	Items  []string     `toml:"items"`
	Reason store.Reason `toml:"reason"`
	// Expect are facts that the customer must then be told.
	Expect []Fact `toml:"expect"`
}

// Text is a string that a file may also write as a bare number.
type Text string

// UnmarshalText takes the value as it was written.
func (t *Text) UnmarshalText(text []byte) error {
	*t = Text(text)
	return nil
}

// Choice is one or more names with "|" between them, any of which will do.
type Choice string

// UnmarshalText takes the value as it was written, so that an invoice can be a bare number.
func (c *Choice) UnmarshalText(text []byte) error {
	*c = Choice(text)
	return nil
}

// Options are the names.
func (c Choice) Options() []string {
	options := strings.Split(string(c), "|")
	for i := range options {
		options[i] = strings.TrimSpace(options[i])
	}
	return options
}

// Allows says whether the name is one of them. An empty choice allows any.
func (c Choice) Allows(name string) bool { return c == "" || slices.Contains(c.Options(), name) }
