package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"countersign/guard"
	"countersign/store"
	"countersign/store/shopfile"
	"countersign/ui/internal/textfile"
)

// Importing says how to read a shop's file.
type Importing struct {
	Path     string
	Dates    string
	Currency store.Currency
	DryRun   bool
	// Progress is told in a few words how far it has got.
	Progress func(string)
}

// Imported is what an import brought, and where.
type Imported struct {
	guard.Imported
	Unpaid int
	Place  string
}

// Import loads a shop's file into the store that the options name, or else the user's own, and makes that store if there
// is none.
func Import(ctx context.Context, o Options, how Importing) (result Imported, err error) {
	if o.Data, err = target(o, false); err != nil {
		return result, err
	}
	file, err := readShop(ctx, how)
	exists := store.Exists(o.Data)
	if err == nil && !exists && len(file.Invoices)+len(file.Customers) == 0 {
		err = errors.New("it has no paid order, and there is no store yet: import your orders first")
	}
	if result.Skipped, result.Unpaid, result.Place = file.Skipped, len(file.Unpaid), store.Where(o.Data); err != nil {
		return result, fmt.Errorf("can't import %s: %w", how.Path, err)
	}
	load := func(gate *guard.Gate) (err error) {
		result.Imported, err = gate.Import(ctx, o.Reviewer, file.Shop, guard.Importing{DryRun: how.DryRun, Progress: func(done, total int) {
			how.Progress(fmt.Sprintf("storing: %d%%", done*100/max(total, 1)))
		}})
		return err
	}
	switch a := (&App{Options: o}); {
	case exists:
		if a.Gate, err = guard.Open(a.config()); err == nil {
			defer a.Gate.Close()
			err = load(a.Gate)
		}
	case how.DryRun:
		result.Imported, err = guard.CheckImport(ctx, file.Shop)
	default:
		if a.Gate, err = guard.Create(a.config(), guard.Setup{Lead: o.Reviewer, Fill: load}); err == nil {
			a.Gate.Close()
		}
	}
	if err == nil && result.Unpaid > 0 && result.Customers+result.Changed == 0 {
		err = fmt.Errorf("%w: all of its orders are unpaid", guard.ErrNothingUsable)
	}
	if result.Skipped = append(file.Skipped, result.Skipped...); errors.Is(err, guard.ErrNothingUsable) {
		err = fmt.Errorf("can't import %s: %w", how.Path, err)
	}
	return result, err
}

func readShop(ctx context.Context, how Importing) (shopfile.File, error) {
	opened, info, err := textfile.Open(how.Path, shopfile.MaxSize)
	if err != nil {
		return shopfile.File{}, err
	}
	defer opened.Close()
	file, err := shopfile.Read(ctx, textfile.Decode(opened), shopfile.Options{
		Name: filepath.Base(how.Path), Dates: how.Dates, Currency: how.Currency,
		Progress: func(line int) { how.Progress(fmt.Sprintf("reading: line %d", line)) },
	})
	if len(file.Invoices) > 0 {
		file.AsOf = info.ModTime()
	}
	return file, err
}
