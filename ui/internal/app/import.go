package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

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
	// Map says which field a column has, and Ignore names columns that don't matter.
	Map    map[string]string
	Ignore []string
	// AsOf is when the file was exported. If it is zero, the time at which the file was saved stands in.
	AsOf   time.Time
	DryRun bool
	// Progress is told in a few words how far it has got.
	Progress func(string)
}

// Loading says how to load a shop that has been read.
type Loading struct {
	DryRun bool
	// Platform says that the shop's money is with a platform, so that a new store must settle externally.
	Platform bool
	// Progress, if it is set, is told in a few words how far it has got.
	Progress func(string)
}

// Imported is what an import brought, and where.
type Imported struct {
	guard.Imported
	Place string
	// Started has the limits of a new store that settles externally, its main currency first. It is empty for any other.
	Started []Limits
	// File is what was read, without the rows themselves.
	File FileReport
}

// FileReport is what there is to say about a file.
type FileReport struct {
	Format, Title            string
	IgnoredColumns, Warnings []string
	Unpaid                   int
	// Unreadable are the orders that were skipped.
	Unreadable []store.InvoiceID
	// PricedIn is a catalogue's currency.
	PricedIn store.Currency
}

var errOrdersFirst = errors.New("it has no order, and there is no store yet: import your orders first")

// Import loads a shop's file into the store that the options name, or else the user's own, and makes that store if there
// is none.
func Import(ctx context.Context, o Options, how Importing) (result Imported, err error) {
	a, err := destination(o)
	if err != nil {
		return result, err
	}
	if a.Gate != nil {
		defer a.Gate.Close()
	}
	file, readErr := a.readShop(ctx, how)
	// The orders that the store knows are flagged, even if the file has nothing else.
	onlyFlags := errors.Is(readErr, shopfile.ErrNoUsableRow) && a.Gate != nil && len(file.Unreadable) > 0
	if readErr == nil || onlyFlags {
		result, err = a.load(ctx, file.Shop, Loading{DryRun: how.DryRun, Platform: file.Platform, Progress: how.Progress})
	}
	result.File, result.Skipped = reportOf(file), append(file.Skipped, result.Skipped...)
	unusable := errors.Is(err, guard.ErrNothingUsable) || errors.Is(err, errOrdersFirst)
	switch {
	case readErr != nil && (err == nil || unusable):
		return result, fmt.Errorf("can't import %s: %w", how.Path, readErr)
	case unusable:
		return result, fmt.Errorf("can't import %s: %w", how.Path, err)
	}
	return result, err
}

// Load is Import for a shop that doesn't come from a file.
func Load(ctx context.Context, o Options, shop store.Shop, how Loading) (Imported, error) {
	a, err := destination(o)
	if err != nil {
		return Imported{}, err
	}
	if a.Gate != nil {
		defer a.Gate.Close()
	}
	return a.load(ctx, shop, how)
}

// destination has no Gate if there is no store yet.
func destination(o Options) (a *App, err error) {
	if o.Data, err = target(o, false); err != nil {
		return nil, err
	}
	if a = (&App{Options: o}); store.Exists(o.Data) {
		a.Gate, err = guard.Open(a.config())
	}
	return a, err
}

func (a *App) load(ctx context.Context, shop store.Shop, how Loading) (result Imported, err error) {
	result.Place = store.Where(a.Data)
	importInto := func(gate *guard.Gate) (err error) {
		result.Imported, err = gate.Import(ctx, a.Reviewer, shop, guard.Importing{DryRun: how.DryRun, Progress: func(done, total int) {
			if how.Progress != nil {
				how.Progress(fmt.Sprintf("storing: %d%%", done*100/max(total, 1)))
			}
		}})
		return err
	}
	switch {
	case a.Gate != nil:
		err = importInto(a.Gate)
		return result, err
	case len(shop.Invoices)+len(shop.Customers) == 0:
		return result, errOrdersFirst
	case how.Platform:
		result.Started = limitsFor(shop)
	}
	if how.DryRun {
		result.Imported, err = guard.CheckImport(ctx, shop)
		return result, err
	}
	gate, err := guard.Create(a.config(), guard.Setup{Lead: a.Reviewer, Fill: func(draft *guard.Gate) error {
		if how.Platform {
			if _, err := draft.ApplyPolicy(a.Reviewer, platformPolicy(result.Started)); err != nil {
				return err
			}
		}
		return importInto(draft)
	}})
	if err == nil {
		gate.Close()
	}
	return result, err
}

func (a *App) readShop(ctx context.Context, how Importing) (shopfile.File, error) {
	opened, info, err := textfile.Open(how.Path, shopfile.MaxSize)
	if err != nil {
		return shopfile.File{}, err
	}
	defer opened.Close()
	file, err := shopfile.Read(ctx, textfile.Decode(opened), shopfile.Options{
		Name: filepath.Base(how.Path), Dates: how.Dates, Currency: how.Currency, ShopCurrency: a.shopCurrency,
		Map: how.Map, Ignore: how.Ignore, Lazy: true,
		Progress: func(line int) { how.Progress(fmt.Sprintf("reading: line %d", line)) },
	})
	if file.AsOf, file.Dated = how.AsOf, !how.AsOf.IsZero(); !file.Dated {
		file.AsOf = info.ModTime()
	}
	return file, err
}

// shopCurrency is the one that the store's customers pay in, going by the first of them. It is empty if they differ.
func (a *App) shopCurrency() (only store.Currency, err error) {
	if a.Gate == nil {
		return "", errOrdersFirst
	}
	left := 200
	for customer, err := range a.Gate.Customers() {
		if err != nil || only != "" && only != customer.Currency.ISO() {
			return "", err
		}
		if only, left = customer.Currency.ISO(), left-1; left == 0 {
			break
		}
	}
	return only, nil
}

func reportOf(file shopfile.File) FileReport {
	report := FileReport{
		Format: file.Format, Title: file.Title, IgnoredColumns: file.IgnoredColumns, Warnings: file.Warnings, Unpaid: file.UnpaidOrders,
	}
	if file.FromOrders {
		report.Unreadable = file.Unreadable
	}
	if len(file.Products) > 0 {
		report.PricedIn = file.Products[0].Currency
	}
	return report
}
