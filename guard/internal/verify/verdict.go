package verify

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"countersign/guard/internal/trail"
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

// Store verifies a store. One that fails is halted, and one that passes in full is let go again.
func Store(ctx context.Context, s *store.Store, key *trail.Key, v Verification) (Verdict, error) {
	halted, err := s.Halted()
	if err != nil {
		return Verdict{}, err
	}
	// A store that failed against a checkpoint must pass against that one.
	if _, failedAgainst, ok := strings.Cut(halted, "\n"); ok && v.Against == nil {
		v.Against = []byte(failedAgainst)
	}
	v.Against = trail.Tidy(v.Against)
	found, err := examine(ctx, s, key, v)
	if verdictOf(found, v).Fault != "" && err == nil { // a store that is being replaced looks broken only once
		found, err = examine(ctx, s, key, v)
	}
	if errors.Is(err, store.ErrDamaged) {
		_ = s.Halt("its file is damaged") // the error says what matters
	}
	if err != nil {
		return Verdict{Records: found.Records}, err
	}
	verdict := verdictOf(found, v)
	switch why := whyHalt(s, key, found, verdict, v.Against); {
	case halted == "" && why != "":
		verdict.Halted = s.Halt(why) == nil // an auditor's copy may be read-only
	case halted != "" && verdict.Fault == "" && !v.Quick && (!strings.Contains(halted, "\n") || strings.HasSuffix(halted, string(v.Against))):
		verdict.Halted = s.Halt("") != nil
	default:
		verdict.Halted = halted != ""
	}
	return verdict, nil
}

// Draft verifies in full a store that nobody else can see yet.
func Draft(ctx context.Context, s *store.Store, key *trail.Key) (Verdict, error) {
	found, err := examine(ctx, s, key, Verification{})
	return verdictOf(found, Verification{}), err
}

func verdictOf(r findings, v Verification) Verdict {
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
func whyHalt(s *store.Store, key *trail.Key, r findings, verdict Verdict, against []byte) string {
	if verdict.Fault == "" {
		return ""
	}
	var setup store.Setup
	var size int64
	_ = s.View(func(tx *store.Tx) error { // what can't be read gives no reason to spare it
		setup, _ = store.Settings.Get(tx, store.SetupKey)
		size, _ = key.Size(tx)
		return nil
	})
	switch fault := cmp.Or(verdict.Trail.Fault, verdict.Text.Fault, verdict.Books.Fault); {
	case size == 0:
		return ""
	case fault != "":
		return strings.Join(strings.Fields(fault), " ")
	case r.Given != nil && key.Signs(against) > 0 && !setup.Demo && setup.LossIn == 0:
		// A rebuilt demo or an accepted loss leaves honest checkpoints that the trail doesn't continue.
		return r.Given.What + "\n" + string(against)
	}
	return ""
}
