package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"

	"golang.org/x/mod/sumdb/tlog"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/facts"
	"countersign/guard/internal/proof"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// PublicKey is the key that checks the trail's checkpoints.
func (g *Gate) PublicKey() string { return g.key.Public }

// Checkpoint returns the trail's signed head, to keep somewhere else.
func (g *Gate) Checkpoint() (signed []byte, err error) {
	signed, _, err = g.head()
	return signed, err
}

func (g *Gate) head() (signed []byte, size int64, err error) {
	err = g.store.View(func(tx *store.Tx) error {
		var fault *trail.Fault
		if size, fault = g.key.Head(tx); fault != nil {
			return broken(fault)
		}
		signed = trail.Checkpoint(tx)
		return nil
	})
	return signed, size, err
}

func broken(fault *trail.Fault) error {
	return fmt.Errorf("the trail is broken (%w): run `console audit verify`", fault)
}

// Entry is a trail record with the text that it vouches for. It is read as stored, without verifying.
type Entry struct {
	store.Record
	// Name is the customer's.
	Name string
	// A proposal has a Session. Any other record may have a Note, which for a policy is its text.
	Session *store.Evidence
	Note    string
	// Subject is the action's terms before this record: what was asked for, or once it is applied, what was.
	Subject store.Terms
	// Erased says that its customer's text was erased after it.
	Erased bool
}

func entry(tx *store.Tx, n int64) Entry {
	record, _ := trail.Read(tx, n)
	e := Entry{Record: record, Name: facts.NameOf(tx, record.Customer)}
	erasedIn, _ := store.Erasures.Get(tx, record.Customer)
	e.N, e.Erased = n, erasedIn > n
	if record.Origin == nil {
		e.Note = trail.Note(tx, record.Customer, record.Text)
	} else if evidence, ok := trail.Unseal[store.Evidence](tx, record.Customer, record.Text); ok {
		e.Session = &evidence
	}
	if a, ok := store.Actions.Get(tx, record.Action); ok {
		if e.Subject = a.Asked; a.AppliedIn > 0 && n > a.AppliedIn {
			e.Subject = a.Terms
		}
	}
	return e
}

// Trail lists the records before the one numbered before, or all if that is 0, the newest first.
func (g *Gate) Trail(before int64) iter.Seq2[Entry, error] {
	table := store.Trail.Backward()
	if before > 0 {
		table = table.After(store.Num(before))
	}
	return paged(g, table, func(tx *store.Tx, n store.Number, _ []byte) (Entry, bool) { return entry(tx, n.Int()), true })
}

// Story lists one action's records, the oldest first.
func (g *Gate) Story(id store.ActionID) iter.Seq2[Entry, error] {
	return paged(g, store.Stories.Of(clean.Numbered("H", id)), func(tx *store.Tx, _ store.Number, n int64) (Entry, bool) {
		return entry(tx, n), true
	})
}

// Export writes the trail as JSON Lines: each record with its text, and last the checkpoint that signs for them.
func (g *Gate) Export(w io.Writer) error {
	signed, size, err := g.head()
	if err != nil {
		return err
	}
	out, err := g.proofTo(w)
	if err != nil {
		return err
	}
	for line, err := range paged(g, store.Trail, func(tx *store.Tx, n store.Number, data []byte) (proof.Line, bool) {
		return withText(tx, proof.Line{Record: data, Hash: trail.Leaf(tx, n.Int())}, size), n.Int() <= size
	}) {
		if err == nil {
			err = out.add(line)
		}
		if err != nil {
			return err
		}
	}
	return out.finish(proof.End{Checkpoint: string(signed)})
}

// Prove writes one action's receipt: its records, each with its path to the signed root. With text, it also has what
// they vouch for, private notes included.
func (g *Gate) Prove(w io.Writer, id store.ActionID, text bool) error {
	var lines []proof.Line
	var end proof.End
	err := g.read(func(t *txn) error {
		a, err := t.action(id)
		if err != nil {
			return err
		}
		size, fault := g.key.Head(t.Tx)
		if fault != nil {
			return broken(fault)
		}
		story := store.Stories.Of(a.ID).List(t.Tx, 0)
		for _, n := range story {
			data, _ := store.Trail.Get(t.Tx, store.Num(n))
			line := proof.Line{Record: data, Hash: trail.Leaf(t.Tx, n), Path: trail.Path(t.Tx, size, n)}
			if text {
				line = withText(t.Tx, line, size)
			}
			lines = append(lines, line)
		}
		end.Checkpoint = string(trail.Checkpoint(t.Tx))
		end.Receipt = g.key.Vouch(t.Tx, size, func(tree tlog.Tree) string { return proof.Statement(a.ID, tree, story) })
		return nil
	})
	if err != nil {
		return err
	}
	out, err := g.proofTo(w)
	for _, line := range lines {
		if err == nil {
			err = out.add(line)
		}
	}
	if err != nil {
		return err
	}
	return out.finish(end)
}

func withText(tx *store.Tx, line proof.Line, size int64) proof.Line {
	var record struct {
		Customer store.CustomerID `json:"customer"`
		Text     store.Seal       `json:"text"`
	}
	if json.Unmarshal(line.Record, &record) != nil || record.Text == "" {
		return line
	}
	side, ok := store.Sides.Of(record.Customer).Get(tx, record.Text)
	if ok {
		line.Side = side
	} else if erasedIn, _ := store.Erasures.Get(tx, record.Customer); erasedIn > size {
		tx.Fail(fmt.Errorf("customer %s was erased meanwhile: export again", record.Customer))
	}
	return line
}

// proofWriter checks each line as an auditor would, so that a broken trail never gets its closing checkpoint.
type proofWriter struct {
	w       io.Writer
	key     string
	checker *proof.Checker
}

func (g *Gate) proofTo(w io.Writer) (proofWriter, error) {
	checker, err := proof.NewChecker(g.key.Public)
	return proofWriter{w: w, key: g.key.Public, checker: checker}, err
}

func (p proofWriter) add(line proof.Line) error {
	if err := p.checker.Add(line); err != nil {
		return broken(&trail.Fault{What: err.Error()})
	}
	_, err := p.w.Write(append(line.Bytes(), '\n'))
	return err
}

func (p proofWriter) finish(end proof.End) error {
	end.PublicKey = p.key
	if err := p.checker.Finish(end); err != nil {
		return broken(&trail.Fault{What: err.Error()})
	}
	return json.NewEncoder(p.w).Encode(end)
}

// Checked is what an export or a receipt was found to prove.
type Checked struct {
	// Records is how many it has, of the Size that its checkpoint signs for.
	Records, Size int64
	// Receipt has a receipt's records, the oldest first. It is empty for an export.
	Receipt []store.Record
	// Fault says why it proves nothing, if it doesn't.
	Fault string
}

// Check verifies what [Gate.Export] or [Gate.Prove] wrote, with only the public key. Its error is a failure to look.
func Check(ctx context.Context, r io.Reader, publicKey string) (Checked, error) {
	checker, err := proof.NewChecker(publicKey)
	if err != nil {
		return Checked{}, err
	}
	if fault := checker.Read(ctx, r); fault != nil {
		return Checked{Fault: fault.Error()}, ctx.Err()
	}
	return Checked{Records: checker.Records, Size: checker.Size, Receipt: checker.Receipt}, nil
}
