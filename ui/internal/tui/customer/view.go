package customer

import (
	"fmt"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// list is what the page needs of each of its lists.
type list interface {
	Keys() bind.Map
	View(*look.Styles, look.Size) look.Block
	Position() string
}

func (p *Page) list() list { return []list{&p.orders, &p.requests, &p.threads, &p.notes}[p.section] }

func (p *Page) makeLists() {
	when := func(at time.Time) widget.Cell {
		return widget.Cell{Text: view.Ago(at, p.env.App.Gate.Now()), Tone: view.Faint}
	}
	whole := func(title string) widget.Column { return widget.Column{Title: title, Width: len(title), Whole: true} }
	p.orders = card.OrderList(time.Time{})
	p.requests = widget.List[guard.Listed]{
		Columns: []widget.Column{whole("Id"), {Title: "Request"}, whole("Order"), whole("Status"), whole("Asked")},
		Key:     func(l guard.Listed) string { return string(l.ID) }, Moved: p.loadDetail,
		Row: func(l guard.Listed) []widget.Cell {
			return []widget.Cell{
				{Text: string(l.ID), Tone: view.Faint}, {Text: view.Terms(l.Terms)}, {Text: string(l.Invoice)},
				{Text: view.Status(l.Action), Tone: view.StatusTone(l.Status)}, when(l.ProposedAt),
			}
		},
	}
	p.threads = widget.List[store.Thread]{
		Columns: []widget.Column{{Title: "Began with"}, whole("Messages"), whole("Latest")},
		Key:     func(t store.Thread) string { return string(t.ID) }, Moved: p.loadDetail,
		Row: func(t store.Thread) []widget.Cell {
			return []widget.Cell{{Text: t.Title}, {Text: fmt.Sprint(t.Messages), Tone: view.Faint}, when(t.Updated)}
		},
	}
	p.notes = widget.List[guard.DatedRemark]{
		Columns: []widget.Column{whole("On"), whole("By"), {Title: "Note"}, whole("Written")},
		Key:     func(r guard.DatedRemark) string { return fmt.Sprint(r.Action, r.At, r.Text) },
		Row: func(r guard.DatedRemark) []widget.Cell {
			return []widget.Cell{{Text: string(r.Action), Tone: view.Faint}, {Text: string(r.By)}, {Text: r.Text}, when(r.At)}
		},
	}
}

// View implements screen.Screen.
func (p *Page) View(size look.Size) look.Block {
	styles, d := p.env.Styles, p.dossier
	if d.Customer == "" {
		return styles.Pane(look.Pane{Title: styles.Strong.Render("Customer")}, size)
	}
	top, below := card.Layout(size)
	head, below := below.Rows(3)
	var names []string
	for i, count := range []int{len(d.Orders), len(d.Requests), len(d.Threads), len(d.Notes)} {
		names = append(names, fmt.Sprint([]string{"Orders ", "Requests ", "Conversations ", "Notes "}[i], count))
	}
	pane := look.Pane{Title: widget.Sections(styles, names, int(p.section), size.Width-8), Focused: true}
	if pane.Foot = p.list().Position(); pane.Foot == "" {
		top.Height += below.Height
		pane.Body = styles.Empty(emptyWords[p.section][0], emptyWords[p.section][1], top.Inner())
		return append(p.head(head), styles.Pane(pane, top)...)
	}
	pane.Body, pane.Foot = p.list().View(styles, top.Inner()), styles.Faint.Render(pane.Foot)
	return append(append(p.head(head), styles.Pane(pane, top)...), p.detail(below)...)
}

var emptyWords = [sectionCount][2]string{
	orders:   {"No orders", "Theirs appear here once an import brings them."},
	requests: {"No requests", "Nothing has been asked for. To raise a request, pick one of their orders."},
	threads:  {"No conversations", "Their chats with the agent, and the notices that they were sent, appear here."},
	notes:    {"No notes", "Press n on any of their cards to add one."},
}

func (p *Page) head(size look.Size) look.Block {
	styles, d := p.env.Styles, p.dossier
	pane := look.Pane{Title: styles.Strong.Render(view.Line(d.Name))}
	if d.Account == nil {
		pane.Body = look.Block{styles.Held.Render("Not in the store: the name is the proposer's word.")}
		return styles.Pane(pane, size)
	}
	account := *d.Account
	account.Details.Name = "" // the title has it
	row := view.Customer(account)
	parts := []string{row.Text}
	for _, more := range widget.Account(account) {
		if more.Label == "Plan" || more.Label == "Credit" {
			parts = append(parts, strings.ToLower(more.Label)+" "+more.Text)
		}
	}
	pane.Aside = view.Line(account.Details.Email)
	pane.Body = look.Block{styles.Tone(row.Tone).Render(strings.Join(parts, " · "))}
	return styles.Pane(pane, size)
}

func (p *Page) detail(size look.Size) look.Block {
	styles := p.env.Styles
	switch p.section {
	case requests:
		return card.View(styles, p.request, card.Context{}, "", size)
	case threads:
		return card.Talk(styles, "Conversation", p.talk, size)
	case notes:
		note, _ := p.notes.Selected()
		title := view.Line(fmt.Sprintf("%s, on %s", note.By, note.Action))
		return styles.Pane(look.Pane{
			Title: styles.Strong.Render(title), Aside: styles.Faint.Render(view.Time(note.At)), More: "enter",
			Body: look.Paragraph(styles.Plain, note.Text, size.Inner().Width),
		}, size)
	}
	return card.View(styles, p.orderCard(), card.Context{Conversation: p.talk}, "enter", size)
}
