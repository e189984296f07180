package card

import (
	"slices"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Layout cuts a screen into a list above and its card below. The list's height goes in steps, so that a message that
// takes a line from the screen doesn't move the card.
func Layout(size look.Size) (list, card look.Size) {
	height := 5
	for _, step := range []struct{ from, height int }{{16, 7}, {25, 10}, {33, 14}, {44, 20}} {
		if size.Height >= step.from {
			height = step.height
		}
	}
	return size.Rows(height)
}

// Context is what a wide window shows beside a card.
type Context struct {
	Conversation []view.Row
	Orders       []guard.Invoice
	// Order is the one that the card is about.
	Order store.InvoiceID
	Now   time.Time
}

// ContextOf is the context of an action's card.
func ContextOf(c guard.Card, now time.Time) Context {
	context := Context{Conversation: view.Conversation(c), Orders: c.Orders, Now: now}
	if c.Bill != nil {
		context.Order = c.Bill.ID
	}
	return context
}

// usualHeight is enough for most cards, so that what is under one seldom moves.
const usualHeight = 14

// View draws a card at exactly this size, with its context if there is room. more is the key that shows all of it.
func View(styles *look.Styles, face view.Card, context Context, more string, size look.Size) look.Block {
	own, beside := size, look.Size{}
	if size.Wide() && len(context.Conversation)+len(context.Orders) > 0 {
		own, beside = size.Columns(min(size.Width*4/7, 100))
	}
	pane, hidden := fit(styles, face, own)
	var under look.Block
	if spare := own.Height - max(len(pane.Body)+2, usualHeight); beside.Width > 0 && spare >= 4 && context.Orders != nil {
		var forOrders look.Size
		if own, forOrders = own.Rows(own.Height - spare); context.Conversation == nil {
			own.Height = size.Height // the orders can have the other column
		} else {
			under, context.Orders = context.orders(styles, forOrders), nil
		}
	}
	switch {
	case more == "":
	case hidden > 0:
		pane.Foot = styles.Accent.Render(more) + " shows " + pane.Foot
	case face.Details != nil:
		pane.Foot = styles.Accent.Render(more) + styles.Faint.Render(" details")
	}
	if beside.Width == 0 {
		return styles.Pane(pane, own)
	}
	return look.Beside(append(styles.Pane(pane, own), under...), context.view(styles, beside))
}

func (c Context) view(styles *look.Styles, size look.Size) look.Block {
	const leastForTalk = 7
	forOrders := min(len(c.Orders)+2, size.Height*2/5)
	switch {
	case len(c.Conversation) == 0:
		return c.orders(styles, size)
	case len(c.Orders) == 0 || forOrders < 3 || size.Height-forOrders < leastForTalk:
		return Talk(styles, "Conversation", c.Conversation, size)
	}
	talk, orders := size.Rows(size.Height - forOrders)
	return append(Talk(styles, "Conversation", c.Conversation, talk), c.orders(styles, orders)...)
}

// Talk draws the end of a conversation in a pane. It wraps only what can show.
func Talk(styles *look.Styles, title string, rows []view.Row, size look.Size) look.Block {
	room := size.Inner()
	pane := look.Pane{Title: styles.Faint.Render(view.Line(title))}
	for i, row := range slices.Backward(rows) {
		row.Text = look.Cut(row.Text, room.Width*room.Height)
		pane.Body = append(styles.Rows([]view.Row{row}, room.Width), pane.Body...)
		if over := len(pane.Body) - room.Height; over > 0 || over == 0 && i > 0 {
			pane.Body, pane.Aside = pane.Body[over:], styles.Faint.Render("↑ more")
			break
		}
	}
	return styles.Pane(pane, size)
}

func (c Context) orders(styles *look.Styles, size look.Size) look.Block {
	list := OrderList(c.Now)
	for i := range list.Columns {
		list.Columns[i].Title = ""
	}
	list.Set(c.Orders)
	list.Unselected = !list.Select(string(c.Order))
	pane := look.Pane{Title: styles.Faint.Render("Their orders"), Body: list.View(styles, size.Inner())}
	if len(pane.Body) < len(c.Orders) {
		pane.Foot = styles.Faint.Render(view.Count(len(c.Orders)-len(pane.Body), "other"))
	}
	return styles.Pane(pane, size)
}

// OrderList is an empty list of orders.
func OrderList(now time.Time) widget.List[guard.Invoice] {
	return widget.List[guard.Invoice]{
		Columns: []widget.Column{
			{Title: "Order", Width: 5, Whole: true}, {Title: "Placed", Width: 6, Whole: true}, {Title: "Items"},
			{Title: "Status", Width: 16}, {Title: "Total", Width: 5, Right: true, Whole: true},
		},
		Key: func(order guard.Invoice) string { return string(order.ID) },
		Row: func(order guard.Invoice) []widget.Cell {
			state := widget.Cell{Text: view.OrderState(order), Tone: view.Faint}
			switch format := order.Currency.Format; {
			case order.ChargedBack > 0:
				state = widget.Cell{Text: "charged back", Tone: view.Held}
			case order.Owed > 0:
				state = widget.Cell{Text: format(order.Owed) + " owed"}
			case order.Refunded > 0:
				state = widget.Cell{Text: format(order.Refunded) + " refunded"}
			}
			return []widget.Cell{
				{Text: string(order.Name())}, {Text: placed(order.Date, now), Tone: view.Faint}, {Text: contents(order)}, state,
				{Text: order.Currency.Format(order.Total)},
			}
		},
	}
}

func placed(date, now time.Time) string {
	if now.Sub(date) < 300*24*time.Hour {
		return date.Format("2 Jan")
	}
	return date.Format("Jan 2006")
}

func contents(order guard.Invoice) (text string) {
	const most = 4
	for i, line := range order.Lines {
		switch {
		case i == most:
			return text + ", …"
		case i == 0:
			text = line.Title
		case line.Kind != store.LineShipping:
			text += ", " + line.Title
		}
	}
	return text
}
