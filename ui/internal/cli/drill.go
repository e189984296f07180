package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/view"
)

func (c *console) drillCmd() *cobra.Command {
	p := &app.Practice{}
	cmd := &cobra.Command{
		Use: "drill", Short: "Practise on real cards, made by the gate in a throw-away store", Args: takes(0),
		Long: "Practise on real cards, made by the gate in a throw-away store. Practice never touches live books.\n\n" +
			"Results are kept for the trainee that --as names, in the training folder ($" + drill.HomeVariable + ").\n" +
			"The answers to the shipped cases are model-labelled.",
		RunE: func(cmd *cobra.Command, _ []string) error { return c.train(cmd.Context(), *p) },
	}
	practiceFlags(cmd, p, "reviewer", "a new one each time")
	cmd.Flags().Func("count", "stop after this `number` of cases; by default all", func(value string) (err error) {
		if p.Count, err = strconv.Atoi(value); err != nil || p.Count < 1 {
			return errors.New("it is not a whole number above 0")
		}
		return nil
	})
	cmd.AddCommand(c.drillListCmd(), c.drillRunCmd(), c.drillResultsCmd(), c.drillCheckCmd(), c.drillAddCmd(), &cobra.Command{
		Use: "example", Short: "Print a file of cases that explains the format", Args: takes(0),
		RunE: func(*cobra.Command, []string) error { c.write(fixtures.DrillExample); return nil },
	})
	return cmd
}

func practiceFlags(cmd *cobra.Command, p *app.Practice, role, seed string) {
	flags := cmd.Flags()
	shopFlag(cmd, &p.Shop, "the demo `shop` whose cases and policy to use")
	flags.Func("role", "the `role` to practise: trainee, reviewer or lead; by default "+role, func(value string) (err error) {
		p.Role, err = drill.ParseRole(value)
		return err
	})
	flags.Func("seed", "the `number` that fixes order and amounts; by default "+seed, func(value string) error {
		n, err := strconv.ParseInt(value, 10, 64)
		if p.Seed = &n; err != nil {
			return errors.New("it is not a whole number")
		}
		return nil
	})
	flags.BoolVar(&p.ShopPolicy, "shop-policy", false, "use the policy in force in your store, and not the default one")
	stringFlag(cmd, &p.Cases, "cases", "use only the cases in this `file`, and not the shipped ones and your own")
}

// existing opens the live store only if it is there, since practice must not make one.
func (c *console) existing() (*app.App, error) {
	folder, err := app.Folder(c.options)
	if err != nil {
		return nil, err
	}
	if !store.Exists(folder) {
		return nil, fmt.Errorf("%w in %s: name yours with --data", store.ErrNoStore, folder)
	}
	return app.Open(c.options)
}

// practice sets up the drill that a script's flags describe.
func (c *console) practice(p app.Practice) (home drill.Home, d drill.Drill, err error) {
	if home, err = drill.FindHome(); err != nil {
		return home, d, err
	}
	d = drill.Drill{Role: p.Role, Seed: *cmp.Or(p.Seed, new(int64(1))), Now: time.Now()}
	if d.Book, err = home.Book(p.Cases, p.Shop); err != nil || !p.ShopPolicy {
		return home, d, err
	}
	d.Policy, err = c.shopPolicy()
	return home, d, err
}

func (c *console) shopPolicy() (string, error) {
	live, err := c.existing()
	if err != nil {
		return "", fmt.Errorf("--shop-policy needs the shop's store: %w", err)
	}
	policy, err := live.Gate.Policy()
	return policy.Text, err
}

func (c *console) drillListCmd() *cobra.Command {
	var p app.Practice
	cmd := &cobra.Command{
		Use: "list", Short: "List the cases, those that you missed last time first", Args: takes(0),
		Long: "List the cases, those that you missed last time first.\n\n" +
			"With --json, each line has all that a trainee sees: card, invoices, payments, chat and handbook.",
	}
	practiceFlags(cmd, &p, "each case's own", "1")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		home, d, err := c.practice(p)
		if err != nil {
			return err
		}
		history, err := home.History()
		if err != nil {
			return err
		}
		missed := history.Missed(c.options.Reviewer)
		return listing[drill.Card, drill.CardJSON]{
			header: "ID,SKILL,ROLE,WHAT,CUSTOMER,LAST TIME", empty: "No case can be practised with this role and policy.",
			cells: func(card drill.Card) []string {
				last := map[bool]string{true: "missed"}[missed[card.Case]]
				return []string{card.Case, card.Skill, string(card.Role), view.Terms(card.Hold.Terms), card.Hold.Name, last}
			},
			json: func(card drill.Card) drill.CardJSON { return card.JSON(d.Seed, missed[card.Case]) },
		}.print(&c.printer, func(yield func(drill.Card, error) bool) {
			for _, next := range d.Order(missed) {
				if card, err := d.Deal(cmd.Context(), next); !c.leftOut(err) && !yield(card, err) {
					return
				}
			}
		})
	}
	return cmd
}

// leftOut reports a case that can't be practised, if that is what the error is.
func (c *console) leftOut(err error) bool {
	_, unfit := errors.AsType[drill.Unfit](err)
	if unfit {
		c.note("%v", err)
	}
	return unfit
}

func (c *console) drillCheckCmd() *cobra.Command {
	var p app.Practice
	cmd := &cobra.Command{
		Use: "check [FILE]", Short: "Find the mistakes in a file of cases, by default your own", Args: cobra.MaximumNArgs(1),
		Long: "Find the mistakes in a file of cases, by default your own, and play each case and its answer through the gate.",
	}
	shopFlag(cmd, &p.Shop, "for a file that names none, the demo `shop` whose policy to use")
	cmd.Flags().BoolVar(&p.ShopPolicy, "shop-policy", false, "use the policy in force in your store, and not the default one")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		home, err := drill.FindHome()
		if err != nil {
			return err
		}
		file := cmp.Or(strings.Join(args, ""), home.CaseFile())
		p.Cases = file
		_, d, err := c.practice(p)
		if err != nil {
			return err
		}
		if err := d.Check(cmd.Context()); err != nil {
			return err
		}
		c.result(struct {
			File  string `json:"file"`
			Cases int    `json:"cases"`
		}{file, len(d.Cases)}, "%s is sound: the gate made %s, and accepted each answer.", file, view.Count(len(d.Cases), "card"))
		return nil
	}
	return cmd
}

func (c *console) drillAddCmd() *cobra.Command {
	return &cobra.Command{
		Use: "add ID", Short: "Turn a decided hold into a case of your own, with personal details replaced", Args: takes(1),
		RunE: c.opened(func(ctx context.Context, a *app.App, args []string) error {
			added, err := drill.Add(ctx, a.Gate, a.Reviewer, store.ActionID(args[0]))
			if err == nil {
				c.result(added, "%s", added)
			}
			return err
		}),
	}
}
