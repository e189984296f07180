// Package widget has the parts that screens are made of: lists, text inputs and scrolling text.
package widget

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
)

// List is a table with a selected row. Only the rows in sight are drawn.
type List[T any] struct {
	Columns []Column
	Row     func(T) []Cell
	// Key tells items apart, so that the selection follows its item when the list changes.
	Key func(T) string
	// Moved, if set, is called when the user moves the selection.
	Moved func() tea.Cmd
	// More says that there are items after those loaded.
	More bool
	// Unselected draws it with no row marked.
	Unselected bool

	items               []T
	cursor, top, height int
}

// Items are the loaded items.
func (l *List[T]) Items() []T { return l.items }

// Set replaces the items. If the selected one is gone, the one now in its place is selected.
func (l *List[T]) Set(items []T) {
	selected, had := l.Selected()
	l.items = items
	l.cursor = max(min(l.cursor, len(items)-1), 0)
	if had {
		l.Select(l.Key(selected))
	}
}

// Select selects the item with a key, if it is there.
func (l *List[T]) Select(key string) bool {
	i := slices.IndexFunc(l.items, func(item T) bool { return l.Key(item) == key })
	if i >= 0 {
		l.cursor = i
	}
	return i >= 0
}

// Selected returns the selected item, unless the list is empty.
func (l *List[T]) Selected() (item T, ok bool) {
	if len(l.items) == 0 {
		return item, false
	}
	return l.items[l.cursor], true
}

// Index is the selected item's place, from 0.
func (l *List[T]) Index() int { return l.cursor }

// Around returns the items within reach of the selection.
func (l *List[T]) Around(reach int) []T {
	return l.items[max(l.cursor-reach, 0):min(l.cursor+reach, len(l.items))]
}

// NearEnd says that the next page will soon be in sight.
func (l *List[T]) NearEnd() bool { return l.More && l.cursor+l.height >= len(l.items) }

// Position says where the selection is: 3 of 12.
func (l *List[T]) Position() string {
	switch {
	case len(l.items) == 0:
		return ""
	case l.More:
		return fmt.Sprintf("%d of %d+", l.cursor+1, len(l.items))
	}
	return fmt.Sprintf("%d of %d", l.cursor+1, len(l.items))
}

// Keys move the selection.
func (l *List[T]) Keys() bind.Map { return Movement(l.height, len(l.items), l.Move) }

// Move moves the selection down by so many rows, as far as it can.
func (l *List[T]) Move(by int) tea.Cmd {
	was := l.cursor
	if l.cursor = max(min(l.cursor+by, len(l.items)-1), 0); l.cursor == was || l.Moved == nil {
		return nil
	}
	return l.Moved()
}

// View draws the rows around the selection, under the columns' titles if there is room.
func (l *List[T]) View(styles *look.Styles, size look.Size) (lines look.Block) {
	titled := l.Columns[0].Title != "" && size.Height > 3
	if l.height = max(size.Height, 1); titled {
		l.height--
	}
	l.top = max(min(l.top, l.cursor, len(l.items)-l.height), l.cursor-l.height+1, 0)
	var rows [][]Cell
	for _, item := range l.items[l.top:min(l.top+l.height, len(l.items))] {
		rows = append(rows, l.Row(item))
	}
	table := layOut(l.Columns, rows, size.Width-2)
	if titled {
		lines = append(lines, "  "+table.titles(styles))
	}
	for i, row := range rows {
		mark, selected := "  ", l.top+i == l.cursor && !l.Unselected
		if selected {
			mark = styles.Accent.Render("▌") + " "
		}
		lines = append(lines, mark+table.row(styles, row, selected))
	}
	return lines
}
