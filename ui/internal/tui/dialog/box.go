// Package dialog has the dialogs that screens share.
package dialog

import (
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// Room is the space for a body in a Box.
func Room(size look.Size) look.Size {
	return look.Size{Width: min(size.Width-4, 74), Height: size.Height}.Inner()
}

// Box frames a dialog's body, and is no taller than that needs.
func Box(styles *look.Styles, title string, body look.Block, size look.Size) look.Block {
	room := Room(size)
	return styles.Pane(look.Pane{Title: styles.Strong.Render(view.Line(title)), Focused: true, Body: body},
		look.Size{Width: room.Width + 4, Height: min(len(body), room.Height) + 2})
}
