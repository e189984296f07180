// Package personas is the screen for picking a customer to chat as.
package personas

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Screen lists the shop's customers.
type Screen struct {
	env    *screen.Env
	filter *widget.Filter
	list   widget.List[store.Persona]
	limit  int
	// listed is the filter that the list was loaded for, and nil before the first load.
	listed *string
	// playWhenListed is set if enter came before the filter's results.
	playWhenListed bool
	account        guard.Account
	// shop is the one that a DEMO store holds, once that is known.
	shop fixtures.Shop

	listLoads, accountLoads, shopLoads screen.Latest
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{env: env, limit: screen.PageSize}
	s.filter = widget.NewFilter("name, country, email or id", func() tea.Cmd {
		s.limit, s.playWhenListed = screen.PageSize, false
		s.listLoads.Drop()
		return s.Refresh()
	})
	s.list = widget.List[store.Persona]{
		Columns: columns(), Row: s.row, Key: func(p store.Persona) string { return string(p.ID) }, Moved: s.moved,
	}
	return s
}

// sortable is the most customers that are listed by name. More than that are listed as the store has them.
const sortable = 3000

func (s *Screen) loadShop() tea.Cmd {
	if !s.env.Overview.Demo || s.shop != "" {
		return nil
	}
	a := s.env.App
	read := func(context.Context) (fixtures.Shop, error) { return a.DemoShop(), nil }
	return screen.Load(s.env, &s.shopLoads, read, func(shop fixtures.Shop) tea.Cmd { s.shop = shop; return nil })
}

// matching reads the customers that match a filter. A demo's are in the order that its story takes them.
func matching(ctx context.Context, gate *guard.Gate, query string, limit int, demo bool) (page screen.Page[store.Persona], err error) {
	read := 0
	for p, err := range gate.Customers() {
		if err != nil || ctx.Err() != nil {
			return page, err
		}
		if read++; read > sortable && len(page.Items) >= limit {
			return screen.Page[store.Persona]{Items: page.Items[:limit], More: true}, nil
		}
		if widget.Matches(fmt.Sprintln(p.ID, p.Details.Name, p.Details.Country, p.Details.Email), query) {
			page.Items = append(page.Items, p)
		}
	}
	if !demo {
		names := map[store.CustomerID]string{}
		for _, p := range page.Items {
			names[p.ID] = widget.Fold(cmp.Or(p.Details.Name, p.Details.Email))
		}
		slices.SortStableFunc(page.Items, func(a, b store.Persona) int { return cmp.Compare(names[a.ID], names[b.ID]) })
	}
	return page, nil
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd { return tea.Batch(s.loadList(), s.loadShop()) }

func (s *Screen) loadList() tea.Cmd {
	gate, query, limit, demo := s.env.App.Gate, s.filter.Value(), s.limit, s.env.Overview.Demo
	read := func(ctx context.Context) (screen.Page[store.Persona], error) {
		return matching(ctx, gate, query, limit, demo)
	}
	return screen.Load(s.env, &s.listLoads, read, func(page screen.Page[store.Persona]) tea.Cmd {
		if s.listed != nil && *s.listed != query && query != "" {
			s.list.Set(nil) // so that the first match is selected
		}
		s.list.Set(page.Items)
		if s.list.More, s.listed = page.More, &query; s.playWhenListed {
			return tea.Batch(s.loadAccount(), s.play())
		}
		return s.loadAccount()
	})
}

func (s *Screen) moved() tea.Cmd {
	if s.list.NearEnd() && s.limit == len(s.list.Items()) {
		s.limit += screen.PageSize
		return s.Refresh()
	}
	return s.loadAccount()
}

func (s *Screen) loadAccount() tea.Cmd {
	persona, ok := s.list.Selected()
	if !ok {
		return nil
	}
	gate := s.env.App.Gate
	return screen.Load(s.env, &s.accountLoads, func(context.Context) (guard.Account, error) {
		reader, err := gate.Lookup(persona.ID)
		if err != nil {
			return guard.Account{}, err
		}
		return reader.Account()
	}, func(account guard.Account) tea.Cmd { s.account = account; return nil })
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	play := bind.Binding{Keys: bind.Keys("enter"), Hint: "chat as them", Help: "Chat as this customer", Pace: bind.Last, Do: s.play}
	rebuild := bind.Binding{
		Keys: bind.Keys("R"), Hint: "rebuild demo", Help: "Rebuild a DEMO store as it was at first", Pace: bind.Last,
		Do: bind.Run(func() { s.askToRebuild("Rebuild the DEMO store?", "rebuild", s.shop) }),
	}
	other := s.otherShop()
	change := bind.Binding{
		Keys: bind.Keys("s"), Hint: string(other) + " shop", Help: "Rebuild a DEMO store as the other demo shop", Pace: bind.Last,
		Do: bind.Run(func() { s.askToRebuild(fmt.Sprintf("Switch to the %s shop?", other), "switch", other) }),
	}
	persona, ok := s.list.Selected()
	visit := bind.Binding{
		Keys: bind.Keys("v"), Hint: "orders", Help: "Open the customer's page", Pace: bind.Last,
		Disabled: bind.Unless(ok, "No customer is selected."), Do: func() tea.Cmd { return s.env.Customer(persona.ID, "") },
	}
	if s.shop == "" {
		rebuild.Hint, rebuild.Disabled = "", guard.ErrNotDemo.Error()
		change.Hint, change.Disabled = "", rebuild.Disabled
	}
	return []bind.Map{{Title: "Personas", Bindings: []bind.Binding{play, change, visit, rebuild}}, s.list.Keys(), s.filter.Keys()}
}

func (s *Screen) otherShop() fixtures.Shop {
	return fixtures.Shops[(slices.Index(fixtures.Shops, s.shop)+1)%len(fixtures.Shops)]
}

func (s *Screen) play() tea.Cmd {
	if s.playWhenListed = s.listed == nil || *s.listed != s.filter.Value(); s.playWhenListed {
		return nil
	}
	a := s.env.App
	persona, ok := s.list.Selected()
	if !ok {
		s.env.Say(view.Held, "There is no customer to chat as.")
		return nil
	}
	play := func(context.Context) (*guard.Session, error) { return a.Gate.Play(a.Reviewer, persona.ID) }
	return screen.Do(s.env, play, func(session *guard.Session, err error) tea.Cmd {
		if err != nil {
			s.env.Fail(err)
			return nil
		}
		if s.env.Remote {
			session = session.Remote()
		}
		s.env.Playing = &screen.Playing{Persona: persona, Session: session}
		if s.env.Showing() != screen.Personas {
			return s.env.Sync()
		}
		return tea.Batch(s.filter.Set(""), s.env.Show(screen.Chat, ""))
	})
}

func (s *Screen) askToRebuild(title, verb string, shop fixtures.Shop) {
	a := s.env.App
	s.env.Open(&dialog.Confirm{Env: s.env, Title: title, Verb: verb, Rows: []view.Row{
		{Label: "Shop", Text: shop.Summary()},
		{Label: "Lost", Tone: view.Held, Text: "every chat, decision and change made in it, for every console that has it open"},
		{Label: "Store", Text: store.Where(a.Data)},
	}, Yes: func() tea.Cmd {
		s.env.Say(view.Faint, "Rebuilding the store…")
		return screen.Try(s.env, func() error { return a.SwitchDemo(shop) }, func(err error) tea.Cmd {
			if err != nil {
				s.env.Fail(err)
			}
			return s.env.Sync()
		})
	}})
}
