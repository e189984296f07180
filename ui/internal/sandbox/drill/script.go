package drill

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"countersign/store"
	"countersign/ui/internal/view"
)

// CardJSON is a card as scripts see it. Its fields are a promise: they can be added to, never changed.
type CardJSON struct {
	ID           string            `json:"id"`
	Skill        string            `json:"skill"`
	Role         store.Role        `json:"role"`
	Seed         int64             `json:"seed"`
	MissedBefore bool              `json:"missed_before"`
	Choices      []Decision        `json:"choices"`
	Title        string            `json:"title"`
	Card         []RowJSON         `json:"card"`
	Action       view.ActionJSON   `json:"action"`
	Invoices     []store.Invoice   `json:"invoices"`
	Payments     []Entry           `json:"payments"`
	Chat         []store.Utterance `json:"chat"`
	Handbook     []RowJSON         `json:"handbook"`
}

// RowJSON is a labelled line.
type RowJSON struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// JSON gives a card its public shape.
func (c Card) JSON(seed int64, missed bool) CardJSON {
	out := CardJSON{
		ID: c.Case, Skill: c.Skill, Role: c.Role, Seed: seed, MissedBefore: missed, Choices: c.Choices(), Title: c.Face.Title,
		Card: rowsJSON(slices.Concat(c.Whole().Rows, c.Face.Details)), Action: view.Action(c.Hold.Action), Invoices: []store.Invoice{},
		Payments: append([]Entry{}, c.Payments...), Chat: append([]store.Utterance{}, c.Hold.Session.Transcript...), Handbook: rowsJSON(c.Handbook),
	}
	for _, invoice := range c.Invoices {
		out.Invoices = append(out.Invoices, invoice.Invoice)
	}
	return out
}

func rowsJSON(rows []view.Row) (out []RowJSON) {
	for i, row := range rows {
		if row.Label == "" && i > 0 {
			row.Label = out[i-1].Label
		}
		out = append(out, RowJSON{row.Label, strings.TrimSpace(row.Text + " " + row.Aside)})
	}
	return out
}

// answerFields are the names that a line of answers may use, and otherNames those that mean the same.
var (
	answerFields = []string{"id", "decision", "amount", "amount_cents", "lines", "units", "on_return", "reason", "seconds", "note"}
	otherNames   = map[string]string{
		"case": "id", "case_id": "id", "choice": "decision", "action": "decision", "answer": "decision", "line_ids": "lines",
		"reason_code": "reason",
	}
)

// Written is a line of an answers file.
type Written struct {
	ID     string
	answer Answer
	cents  string
	// onReturn turns an approval into one that waits for the goods.
	onReturn bool
}

// ReadAnswer reads a line of JSON as people and scripts write it. An unknown field is an error, since a misspelt
// "amount" would otherwise approve in full.
func ReadAnswer(line string) (w Written, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(line), &fields) != nil {
		return w, errors.New(`it isn't a JSON object: write one a line, like {"id": "okafor", "decision": "ask"}`)
	}
	edit, seen := false, map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		name, ok := otherNames[spelt(key)]
		if !ok {
			if name, err = oneOf("field", key, answerFields); err != nil {
				return w, err
			}
		}
		if name == "units" || name == "on_return" {
			if err := w.decode(name, fields[key]); err != nil {
				return w, err
			}
			continue
		}
		values, err := scalars(fields[key])
		switch {
		case err != nil || len(values) > 1 && name != "lines":
			return w, fmt.Errorf("%s must be text or a number", key)
		case values == nil:
			continue
		case seen[name]:
			return w, fmt.Errorf("it gives the %s twice", name)
		}
		seen[name], edit = true, edit || name == "decision" && slices.Contains([]string{"edit", "edited", "partial"}, spelt(values[0]))
		if err := w.set(name, values); err != nil {
			return w, err
		}
	}
	switch {
	case w.ID == "":
		err = errors.New("it has no id: `console drill list` shows them")
	case w.answer.Decision == "":
		err = fmt.Errorf("it has no decision: use one of %s", join(decisions, ", "))
	case seen["amount"] && seen["amount_cents"]:
		err = errors.New("give amount or amount_cents, not both")
	case edit && !seen["amount"] && !seen["amount_cents"] && !seen["lines"] && w.answer.Units == nil:
		err = errors.New("an edit needs an amount or lines, or units")
	case w.onReturn && !w.answer.Decision.approves():
		err = errors.New("only an approval can wait for a return: leave out on_return")
	case w.onReturn:
		w.answer.Decision = OnReturn
	}
	return w, err
}

// decode reads the fields that are neither text nor numbers.
func (w *Written) decode(field string, raw json.RawMessage) error {
	if field == "units" && json.Unmarshal(raw, &w.answer.Units) != nil {
		return errors.New(`units must give a whole number for each line, like {"1": 2}`)
	} else if field == "on_return" && json.Unmarshal(raw, &w.onReturn) != nil {
		return errors.New("on_return must be true or false")
	}
	return nil
}

// scalars reads text, a number or a list of them. Null and empty text are nothing.
func scalars(raw json.RawMessage) (values []string, err error) {
	items := []json.RawMessage{raw}
	if bytes.HasPrefix(raw, []byte("[")) {
		if err := json.Unmarshal(raw, &items); err != nil {
			return nil, err
		}
	}
	for _, item := range items {
		var text string
		var number json.Number
		if json.Unmarshal(item, &text) != nil {
			if err := json.Unmarshal(item, &number); err != nil {
				return nil, err
			}
		}
		if text = strings.TrimSpace(text + number.String()); text != "" {
			values = append(values, text)
		}
	}
	return values, nil
}

func (w *Written) set(field string, values []string) (err error) {
	switch value := values[0]; field {
	case "id":
		w.ID = value
	case "decision":
		w.answer.Decision, err = ParseDecision(value)
	case "amount":
		w.answer.Amount = value
	case "amount_cents":
		w.cents = value
	case "reason":
		w.answer.Reason, err = ParseReason(value)
	case "lines":
		for id := range strings.FieldsFuncSeq(strings.Join(values, ","), func(r rune) bool { return strings.ContainsRune(",; ", r) }) {
			w.answer.Lines = append(w.answer.Lines, store.LineID(id))
		}
		if w.answer.Lines == nil {
			return errors.New("lines names none")
		}
	case "seconds":
		if w.answer.Took, err = time.ParseDuration(value + "s"); err != nil || w.answer.Took < 0 {
			return fmt.Errorf("seconds is %q: write a number, like 12.5", value)
		}
	}
	return err
}

// For is the answer, in a card's currency.
func (w Written) For(card Card) (Answer, error) {
	if w.cents != "" {
		cents, err := strconv.ParseInt(w.cents, 10, 64)
		if err != nil || cents < 0 {
			return Answer{}, fmt.Errorf("amount_cents is %q: write a whole number, like 1250", w.cents)
		}
		w.answer.Amount = card.Hold.Currency.Plain(store.Cents(cents))
	}
	_, _, err := card.tidy(w.answer)
	return w.answer, err
}
