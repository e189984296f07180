package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) initCmd() *cobra.Command {
	var demo, reset bool
	cmd := &cobra.Command{Use: "init", Short: "Make a store, empty or with a demo shop", Args: takes(0)}
	cmd.Flags().BoolVar(&demo, "demo", false, "fill it with a demo shop")
	shopFlag(cmd, &c.options.Shop, "with --demo, which `shop`")
	cmd.Flags().BoolVar(&reset, "reset", false, "with --demo, rebuild the DEMO store that is there")
	cmd.RunE = func(*cobra.Command, []string) error {
		if reset && !demo {
			return usagef("--reset rebuilds a DEMO store, so it needs --demo")
		}
		if c.options.Shop != "" && !demo {
			return usagef("--shop chooses a demo shop, so it needs --demo")
		}
		a, err := app.Init(c.options, demo, reset)
		if err != nil {
			return err
		}
		sort, next := "an empty store", "Load your customers with `console import FILE`."
		if demo {
			sort, next = "a DEMO store", "Open it with `console`."
		}
		c.result(struct {
			Data string     `json:"data"`
			Demo bool       `json:"demo"`
			Lead store.Name `json:"lead"`
		}{store.Where(a.Data), demo, a.Reviewer}, "Made %s in %s, with %s as its lead. %s", sort, store.Where(a.Data), a.Reviewer, next)
		return nil
	}
	return cmd
}

// shopFlag adds --shop, which leaves the shop empty unless it is given.
func shopFlag(cmd *cobra.Command, shop *fixtures.Shop, usage string) {
	cmd.Flags().Func("shop", usage+": music, the default, or parcels", func(name string) (err error) {
		*shop, err = fixtures.ParseShop(name)
		return err
	})
}

type customerJSON struct {
	ID      store.CustomerID `json:"id"`
	Name    string           `json:"name"`
	Email   string           `json:"email,omitempty"`
	Country string           `json:"country"`
	Rep     string           `json:"rep"`
	Story   string           `json:"story,omitempty"`
}

func (c *console) customersCmd() *cobra.Command {
	list := listing[store.Persona, customerJSON]{
		header: "ID,NAME,COUNTRY,REP",
		cells: func(p store.Persona) []string {
			return []string{string(p.ID), p.Details.Name, p.Details.Country, p.Rep}
		},
		json: func(p store.Persona) customerJSON {
			return customerJSON{p.ID, p.Details.Name, p.Details.Email, p.Details.Country, p.Rep, p.Details.Story}
		},
		empty: "There are no customers yet: load them with `console import FILE`.",
	}
	return &cobra.Command{
		Use: "customers", Short: "List the customers", Args: takes(0),
		RunE: c.opened(func(_ context.Context, a *app.App, _ []string) error {
			return list.print(&c.printer, a.Gate.Customers())
		}),
	}
}

func (c *console) invoicesCmd() *cobra.Command {
	var customer store.CustomerID
	list := listing[guard.Invoice, view.InvoiceJSON]{
		header: "ID,DATE,TOTAL,REFUNDED,HELD,LINES,LEFT,STATUS",
		cells: func(i guard.Invoice) []string {
			money, left := i.Currency.Format, i.Currency.Format(i.Unpaid())
			if i.Doubt != "" {
				left += " or " + money(i.UnpaidAtMost)
			}
			return []string{
				string(i.ID), i.Date.Format(time.DateOnly), money(i.Total), money(i.Refunded), money(i.Held), fmt.Sprint(len(i.Lines)),
				left, view.OrderState(i),
			}
		},
		json:  view.Invoice,
		empty: "This customer has no invoices.",
	}
	cmd := &cobra.Command{Use: "invoices --customer ID", Short: "List a customer's invoices, the newest first", Args: takes(0)}
	requiredFlag(cmd, &customer, "customer", "the customer's `id`")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		reader, err := a.Gate.Lookup(customer)
		if err != nil {
			return err
		}
		return list.print(&c.printer, each(reader.Invoices()))
	})
	return cmd
}
