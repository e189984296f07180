package guard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"countersign/guard/internal/trail"
	"countersign/guard/internal/verify"
	"countersign/store"
)

// Verification says how much to verify.
type Verification struct {
	// Quick checks only the signature and the records' bytes, from record After+1.
	Quick bool
	After int64
	// Against is a checkpoint kept elsewhere, which the trail must continue.
	Against []byte
	// Progress gets a total of 0 for a stage whose length isn't known.
	Progress func(stage string, done, total int64)
}

// Verdict is what verifying found.
type Verdict struct {
	// Records is how many were found sound.
	Records int64
	// Fault is the first of the parts' faults, and empty if all is well. BadRecord is the first record that it concerns,
	// or 0 if it concerns none.
	Fault     string
	BadRecord int64
	// Trail is the records' bytes and the signature, Text what they vouch for, and Books the imported shop and a replay.
	// Kept is agreement with the checkpoint beside the key, and Given with the one in Against.
	Trail, Text, Books, Kept, Given Part
	// Halted says that the store takes no writes until it is restored.
	Halted bool
}

// Part is one thing that is verified.
type Part struct {
	Checked bool
	Fault   string
}

// Verify checks the signature, each record, the text that records vouch for, the imported shop, and that the books
// equal a replay of the trail. Others can write meanwhile. A broken store is a Verdict; an error is a failure to look.
//
// A store that fails takes no more writes, until it is restored or passes in full.
func (g *Gate) Verify(ctx context.Context, v Verification) (Verdict, error) {
	halted, err := g.store.Halted()
	if err != nil {
		return Verdict{}, err
	}
	// A store that failed against a checkpoint must pass against that one.
	if _, failedAgainst, ok := strings.Cut(halted, "\n"); ok && v.Against == nil {
		v.Against = []byte(failedAgainst)
	}
	v.Against = tidyCheckpoint(v.Against)
	report, err := g.examine(ctx, v)
	if verdictOf(report, v).Fault != "" && err == nil { // a store that is being replaced looks broken only once
		report, err = g.examine(ctx, v)
	}
	if errors.Is(err, store.ErrDamaged) {
		_ = g.store.Halt("its file is damaged") // the error says what matters
	}
	if err != nil {
		return Verdict{Records: report.Records}, err
	}
	verdict := verdictOf(report, v)
	switch why := g.whyHalt(report, verdict, v.Against); {
	case halted == "" && why != "":
		verdict.Halted = g.store.Halt(why) == nil // an auditor's copy may be read-only
	case halted != "" && verdict.Fault == "" && !v.Quick && (!strings.Contains(halted, "\n") || strings.HasSuffix(halted, string(v.Against))):
		verdict.Halted = g.store.Halt("") != nil
	default:
		verdict.Halted = halted != ""
	}
	return verdict, nil
}

// tidyCheckpoint undoes what mail, a shell or an editor may have done to its line ends.
func tidyCheckpoint(signed []byte) []byte {
	if signed == nil {
		return nil
	}
	return append(bytes.TrimSpace(bytes.ReplaceAll(signed, []byte("\r\n"), []byte("\n"))), '\n')
}

func (g *Gate) examine(ctx context.Context, v Verification) (verify.Report, error) {
	run := verify.Run{Store: g.store, Key: g.key, Quick: v.Quick, After: max(v.After, 0), Against: v.Against, Progress: v.Progress}
	return run.Verify(ctx)
}

func verdictOf(r verify.Report, v Verification) Verdict {
	verdict := Verdict{Records: r.Records}
	part := func(checked bool, fault *trail.Fault) Part {
		if !checked || fault == nil {
			return Part{Checked: checked}
		}
		if verdict.Fault == "" {
			verdict.Fault, verdict.BadRecord = fault.What, fault.Record
		}
		return Part{true, fault.What}
	}
	sound := r.Trail == nil
	verdict.Trail = part(true, r.Trail)
	verdict.Kept, verdict.Given = part(sound && r.HadKept, r.Kept), part(sound && v.Against != nil, r.Given)
	verdict.Text, verdict.Books = part(sound && !v.Quick, r.Text), part(sound && !v.Quick, r.Books)
	return verdict
}

// whyHalt leaves out what may be a fault of this command and not of the store, such as the wrong key folder or the wrong
// checkpoint. Every write checks the head and the kept checkpoint for itself.
func (g *Gate) whyHalt(r verify.Report, verdict Verdict, against []byte) string {
	if verdict.Fault == "" {
		return ""
	}
	var setup store.Setup
	var size int64
	_ = g.store.View(func(tx *store.Tx) error { // what can't be read gives no reason to spare it
		setup, _ = store.Settings.Get(tx, store.SetupKey)
		size, _ = g.key.Size(tx)
		return nil
	})
	switch fault := cmp.Or(verdict.Trail.Fault, verdict.Text.Fault, verdict.Books.Fault); {
	case size == 0:
		return ""
	case fault != "":
		return strings.Join(strings.Fields(fault), " ")
	case r.Given != nil && g.key.Signs(against) > 0 && !setup.Demo && setup.LossIn == 0:
		// A rebuilt demo or an accepted loss leaves honest checkpoints that the trail doesn't continue.
		return r.Given.What + "\n" + string(against)
	}
	return ""
}
