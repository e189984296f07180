package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

func receipt() Step {
	return Step{
		Name: "receipt", Title: "A receipt for the bank", short: true, customer: nora, setUp: haveTumblersRefunded,
		Intro: "Suppose that Nora's bank asks for proof of her refund. The shop can give it, and show nothing about anyone else.",
		Beats: []Beat{{
			Caption: "A receipt is one action's signed records. The bank checks it with the shop's public key alone, and needs no store.",
			Scene:   Receipt, check: checkReceipt,
		}, {
			Caption: "Now one digit of the amount is changed in the receipt. Notice that it no longer checks.",
			Scene:   Receipt, check: checkForgedReceipt,
		}},
	}
}

// prove makes the receipt for the step's refund, and checks it as a stranger would once it has been through alter.
func (r *Run) prove(ctx context.Context, alter func([]byte) []byte) (guard.Checked, error) {
	var text bytes.Buffer
	if err := r.gate.Prove(&text, r.earlier.ID, false); err != nil {
		return guard.Checked{}, err
	}
	r.found.Action = r.earlier
	return guard.Check(ctx, bytes.NewReader(alter(text.Bytes())), r.gate.PublicKey())
}

func checkReceipt(ctx context.Context, r *Run) (string, error) {
	checked, err := r.prove(ctx, bytes.Clone)
	if err != nil {
		return "", err
	} else if checked.Fault != "" {
		return "", fmt.Errorf("the receipt doesn't check: %s", checked.Fault)
	}
	proved := false
	for _, record := range checked.Receipt {
		text := fmt.Sprintf("%s, %s by %s", view.Time(record.At), view.Words(record.Type), record.Actor)
		if record.Terms != nil {
			text += fmt.Sprintf(": %s on order %s", view.Terms(*record.Terms), record.Terms.Invoice)
			proved = proved || record.Type == store.EventApproved && record.Terms.Amount == r.earlier.Amount
		}
		r.found.Receipt = append(r.found.Receipt, view.Row{Label: fmt.Sprint("Record ", record.N), Text: view.Line(text)})
	}
	r.found.Receipt = append(r.found.Receipt,
		view.Row{Label: "Key", Tone: view.Faint, Text: r.gate.PublicKey()},
		view.Row{Label: "Result", Tone: view.Good, Text: fmt.Sprintf("✓ these are records of a signed trail of %d", checked.Size)})
	if !proved {
		return "", fmt.Errorf("the receipt has no approval of %s", r.earlier.Money())
	}
	return fmt.Sprintf("The receipt proves that %s was approved, for %s.", r.earlier.ID, r.earlier.Money()), nil
}

func checkForgedReceipt(ctx context.Context, r *Run) (string, error) {
	was, forged := r.earlier.Money(), r.earlier.Money()
	forged.Amount = otherFirstDigit(was.Amount)
	checked, err := r.prove(ctx, func(text []byte) []byte {
		return bytes.ReplaceAll(text, amountField(was.Amount), amountField(forged.Amount))
	})
	if err != nil {
		return "", err
	} else if checked.Fault == "" {
		return "", errors.New("the altered receipt still checks")
	}
	r.found.Receipt = []view.Row{
		{Label: "Altered", Text: fmt.Sprintf("%s became %s", was, forged)},
		{Label: "Result", Tone: view.Blocked, Text: view.Line("✗ " + checked.Fault)},
	}
	return fmt.Sprintf("%s became %s, and the check refuses the receipt.", was, forged), nil
}
