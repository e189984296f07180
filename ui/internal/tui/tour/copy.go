package tour

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/sandbox/demo"
	"countersign/ui/internal/tui/audit"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
)

// alteredCopy is a dialog with the Audit screen of the scratch copy, and is that screen's host. The header goes on
// showing the real store.
type alteredCopy struct {
	screen.Host
	env   *screen.Env
	audit *audit.Screen
}

// openCopy shows the copy's trail, at the record that verifying named.
func openCopy(env *screen.Env, result demo.Result) tea.Cmd {
	d := &alteredCopy{Host: env.Host, env: new(*env)}
	d.env.Host, d.env.App, d.env.Trail = d, result.Copy, screen.Trail{Verdict: result.Verdict}
	d.audit = audit.New(d.env)
	env.Open(d)
	if toBadRecord, ok := bind.Active(d.audit.Keys()...).Find("b"); ok {
		return toBadRecord.Do()
	}
	return d.audit.Refresh()
}

// Verify implements screen.Host.
func (d *alteredCopy) Verify() tea.Cmd {
	gate := d.env.App.Gate
	verify := func(ctx context.Context) (guard.Verdict, error) { return gate.Verify(ctx, guard.Verification{}) }
	return screen.Do(d.env, verify, func(verdict guard.Verdict, err error) tea.Cmd {
		d.env.Trail = screen.Trail{Verdict: verdict, Err: err}
		return nil
	})
}

// Open implements screen.Host.
func (d *alteredCopy) Open(dialog screen.Dialog) { d.Host.Open(overCopy{dialog, d}) }

// Keys implements screen.Dialog.
func (d *alteredCopy) Keys() []bind.Map {
	keys := bind.Active(d.audit.Keys()...)
	if keys.Type != nil {
		return []bind.Map{keys}
	}
	leave := bind.Binding{Keys: bind.Keys("esc q"), Hint: "close the copy", Help: "Close it", Do: bind.Run(d.env.Close)}
	return []bind.Map{{Bindings: []bind.Binding{leave}}, keys}
}

// View implements screen.Dialog.
func (d *alteredCopy) View(size look.Size) look.Block { return d.labelled(size, d.audit.View) }

func (d *alteredCopy) labelled(size look.Size, body func(look.Size) look.Block) look.Block {
	size.Width, size.Height = size.Width-2, size.Height-1
	banner := d.env.Styles.Blocked.Bold(true).Render(" ✗ SCRATCH COPY") + ", with one digit changed. The store itself is untouched."
	return append(look.Block{look.Fit(banner, size.Width)}, body(size)...)
}

// overCopy is a dialog of the copy's. It keeps the copy behind it, so that a forged record can't pass for a real one.
type overCopy struct {
	screen.Dialog
	under *alteredCopy
}

// View implements screen.Dialog.
func (d overCopy) View(size look.Size) look.Block {
	return d.under.labelled(size, func(room look.Size) look.Block {
		return d.under.env.Styles.Overlay(d.under.audit.View(room), d.Dialog.View(room), room)
	})
}
