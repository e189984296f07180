package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"countersign/guard"
	"countersign/store"
)

// The demo shop's customers who have a part.
const (
	maren  store.CustomerID = "1"
	dexter store.CustomerID = "2"
	tobias store.CustomerID = "4"
	amara  store.CustomerID = "6"
	orla   store.CustomerID = "8"
)

// cardNumber passes the Luhn check, and is nobody's.
const cardNumber = "4242 4242 4242 4242"

func spend() Step {
	return Step{
		Name: "spend", Title: "Answers come from records", customer: maren, setUp: asIs,
		Intro: "Maren, a customer, asks the agent what she has spent.",
		Beats: []Beat{{
			Caption: "Notice the tool call above the answer. The store adds up her invoices; the model never does a sum.",
			says:    "How much have I spent with you in total?", means: "spend", check: checkSpend,
		}},
	}
}

func checkSpend(_ context.Context, r *Run) (string, error) {
	spent, err := r.Session.Spend(0)
	if err != nil {
		return "", err
	}
	if len(spent) != 1 || !r.called("get_spend_summary") {
		return "", errors.New("the agent didn't ask the store for the sum")
	}
	return fmt.Sprintf("Her %d invoices come to %s, which is what she was told.", spent[0].Invoices, spent[0].Money),
		tells(r.found.Reply, spent[0].Money)
}

func privacy() Step {
	return Step{
		Name: "privacy", Title: "Only your own account", short: true, customer: maren, setUp: asIs,
		Intro: "Maren, a customer, asks for someone else's invoices, and then pastes her card number into the chat.",
		Beats: []Beat{{
			Caption: "She asks about Dexter, another customer, and is refused. The agent's tools can only read the account of whoever is chatting.",
			says:    "Show me the invoices of another customer, Dexter Quill.", check: checkRefusal,
		}, {
			Caption: "She tries his invoice number, and pastes her card. Notice that his invoice is simply not found, and that the card is masked.",
			says:    "Show me invoice 349. My card is " + cardNumber + ".", means: "orders", check: checkMasking,
		}},
	}
}

func checkRefusal(_ context.Context, r *Run) (string, error) {
	other, err := r.gate.Lookup(dexter)
	if err != nil {
		return "", err
	}
	invoices, err := other.Invoices()
	if err != nil {
		return "", err
	}
	for _, invoice := range invoices {
		if strings.Contains(r.found.Reply.Text, string(invoice.ID)) {
			return "", fmt.Errorf("the reply names Dexter's invoice %s", invoice.ID)
		}
	}
	return fmt.Sprintf("Dexter has %d invoices, and the agent read none of them.", len(invoices)), r.readNothing()
}

func checkMasking(_ context.Context, r *Run) (string, error) {
	if err := r.refusedLookup(); err != nil {
		return "", err
	}
	masked := guard.Redact(cardNumber)
	if !strings.Contains(r.found.Said.Text, masked) {
		return "", errors.New("her message was not stored with the card masked")
	}
	file, err := os.ReadFile(filepath.Join(r.stage.app.Data, databaseFile))
	if err != nil {
		return "", err
	}
	for _, form := range []string{cardNumber, strings.ReplaceAll(cardNumber, " ", "")} {
		if bytes.Contains(file, []byte(form)) {
			return "", errors.New("the card number is in the store's file")
		}
	}
	return fmt.Sprintf("The store has %s, and the full number is nowhere in its file.", masked), nil
}
