package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

const databaseFile = "console.db"

func trail() Step {
	return Step{
		Name: "trail", Title: "The trail shows tampering", short: true,
		Intro: "Everything so far is on a signed trail. We verify it, then forge one digit in a scratch copy and verify that.",
		Beats: []Beat{{
			Caption: "Every proposal, verdict and decision is a signed record. Verifying checks each one, and replays the books from them.",
			Scene:   Trail, check: checkTrail,
		}, {
			Caption: "In a scratch copy of the file, one digit of an approved refund is changed. Notice that verifying names that very record.",
			Scene:   AlteredTrail, check: checkForgery,
		}},
	}
}

func checkTrail(ctx context.Context, r *Run) (string, error) {
	records, err := sound(ctx, r.gate)
	return fmt.Sprintf("All %d records verify, and the books match them.", records), err
}

func sound(ctx context.Context, gate *guard.Gate) (records int64, err error) {
	verdict, err := gate.Verify(ctx, guard.Verification{})
	if err == nil && verdict.Fault != "" {
		err = fmt.Errorf("the trail is broken: %s", verdict.Fault)
	}
	return verdict.Records, err
}

func checkForgery(ctx context.Context, r *Run) (string, error) {
	scratch, err := r.stage.copy()
	if err != nil {
		return "", err
	}
	// A copy that was broken already would prove nothing.
	if _, err := sound(ctx, scratch.Gate); err != nil {
		return "", fmt.Errorf("before the copy was altered: %w", err)
	}
	record, forged, err := forge(scratch)
	if err != nil {
		return "", err
	}
	verdict, err := scratch.Gate.Verify(ctx, guard.Verification{})
	if err != nil {
		return "", err
	}
	if r.found.Copy, r.found.Verdict = scratch, verdict; verdict.BadRecord != record.N {
		return "", fmt.Errorf("record %d was altered, and verifying didn't name it", record.N)
	}
	_, err = sound(ctx, r.gate)
	return fmt.Sprintf("%s became %s in the copy, and verifying names record %d.", record.Terms.Money(), forged, verdict.BadRecord), err
}

// copy copies the stage's store into a new folder inside its own, so that Close removes both.
func (s *Stage) copy() (*app.App, error) {
	entries, err := os.ReadDir(s.app.Data)
	if err != nil {
		return nil, err
	}
	o := s.app.Options
	if o.Data, err = os.MkdirTemp(s.app.Data, "scratch-"); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) == ".lock" {
			continue
		}
		if err := rewrite(s.app.Data, o.Data, entry.Name(), bytes.Clone); err != nil {
			return nil, err
		}
	}
	return app.Open(o)
}

// forge changes the first digit of the newest approval's amount, in the file itself, as an intruder would.
func forge(scratch *app.App) (record store.Record, forged store.Money, err error) {
	record, stored, err := newestApproval(scratch.Gate)
	if err != nil {
		return record, forged, err
	}
	was := record.Terms.Amount
	altered := bytes.Replace(stored, amountField(was), amountField(otherFirstDigit(was)), 1)
	var after store.Record
	if err := json.Unmarshal(altered, &after); err != nil {
		return record, forged, err
	}
	return record, after.Terms.Money(), rewrite(scratch.Data, scratch.Data, databaseFile, func(file []byte) []byte {
		return bytes.ReplaceAll(file, stored, altered)
	})
}

// amountField is an amount as a record is written with it.
func amountField(amount store.Cents) []byte { return fmt.Appendf(nil, `"amount_cents":%d`, amount) }

// otherFirstDigit is a forger's amount, which takes no more room than the true one.
func otherFirstDigit(amount store.Cents) store.Cents {
	place := store.Cents(1)
	for amount/place > 9 {
		place *= 10
	}
	if amount/place == 9 {
		return place + amount%place
	}
	return 9*place + amount%place
}

// newestApproval returns the record with the exact bytes that it is stored as.
func newestApproval(gate *guard.Gate) (newest store.Record, stored []byte, err error) {
	var export bytes.Buffer
	if err := gate.Export(&export); err != nil {
		return newest, nil, err
	}
	for text := range bytes.Lines(export.Bytes()) {
		var line struct{ Record json.RawMessage }
		if err := json.Unmarshal(text, &line); err != nil {
			return newest, nil, err
		}
		var record store.Record
		if json.Unmarshal(line.Record, &record) == nil && record.Type == store.EventApproved && record.Terms != nil && record.Terms.Kind == store.Refund {
			newest, stored = record, line.Record
		}
	}
	if stored == nil {
		return newest, nil, errors.New("the trail has no approved refund to alter")
	}
	return newest, stored, nil
}

func rewrite(from, to, name string, change func([]byte) []byte) error {
	data, err := os.ReadFile(filepath.Join(from, name)) //nolint:gosec // the stage's own folder
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, name), change(data), 0o600)
}
