package guard

import "countersign/store"

// SyncCursor returns how far a billing system has been read, or the zero value if it never has.
func (g *Gate) SyncCursor(service string) (cursor store.SyncCursor, err error) {
	err = g.read(func(t *txn) error {
		cursor, _ = store.SyncCursors.Get(t.Tx, service)
		return nil
	})
	return cursor, err
}

// SetSyncCursor records how far a billing system has been read. Call it once what was read has been imported.
func (g *Gate) SetSyncCursor(by store.Name, service string, cursor store.SyncCursor) error {
	return g.writeAs(by, lead("sync"), func(t *txn) error {
		store.SyncCursors.Put(t.Tx, service, cursor)
		return nil
	})
}

// InstructionFor is [Gate.Instruction] as one payer would get it at the next run, by what the store knows now.
func (g *Gate) InstructionFor(id store.ActionID, payer Payer) (in Instruction, err error) {
	err = g.read(func(t *txn) error {
		a, err := t.action(id)
		in = t.instruction(a, payer.LooksFirst)
		return err
	})
	in.Payout.Uncertain = in.Payout.Uncertain || in.Payout.State == store.PayoutUnknown // as starting an attempt makes it
	return in, err
}
