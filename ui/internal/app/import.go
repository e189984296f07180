package app

import (
	"context"
	"fmt"

	"countersign/guard"
	"countersign/store"
	"countersign/store/shopfile"
	"countersign/ui/internal/textfile"
)

// Import loads a shop's file into the store that the options name, or else the user's own, and makes that store if there
// is none. It returns the store's folder. A dry run only reads the file.
func Import(ctx context.Context, o Options, path string, dryRun bool) (result guard.Imported, folder string, err error) {
	text, err := textfile.Read(path, shopfile.MaxSize)
	if err != nil {
		return result, "", err
	}
	shop, skipped, err := shopfile.Read(text)
	if err != nil {
		return guard.Imported{Skipped: skipped}, "", fmt.Errorf("can't import %s: %w", path, err)
	}
	if o.Data, err = target(o, false); err != nil {
		return result, "", err
	}
	load := func(gate *guard.Gate) (err error) {
		result, err = gate.Import(ctx, o.Reviewer, shop)
		return err
	}
	switch a := (&App{Options: o}); {
	case dryRun:
		result = guard.CheckImport(shop)
	case !store.Exists(o.Data):
		_, err = guard.Create(a.config(), guard.Setup{Lead: o.Reviewer, Fill: load})
	default:
		if a.Gate, err = guard.Open(a.config()); err == nil {
			err = load(a.Gate)
		}
	}
	result.Skipped = append(skipped, result.Skipped...)
	return result, o.Data, err
}
