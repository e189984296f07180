package tour

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/agent"
	"countersign/ui/internal/sandbox/demo"
	"countersign/ui/internal/tui/chat"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// performance is a step that is being played on the console.
type performance struct {
	run *demo.Run
	// env is the screens' Env, once the store is ready.
	env    *screen.Env
	ctx    context.Context
	cancel context.CancelFunc

	beat int
	// shown is set once the beat has been checked, and its effect is on screen.
	shown bool
	// paused is set once the presenter has pressed a key of the console's. The beat then waits for the play key.
	paused bool
}

// play starts the next step, or ends the wait after a beat.
func (t *Tour) play() tea.Cmd {
	switch p := t.playing; {
	case p != nil && p.shown:
		return t.advance(p)
	case p != nil:
		p.paused = false
		return nil
	case t.at == len(t.steps):
		return nil
	}
	p, step := &performance{}, t.steps[t.at]
	p.ctx, p.cancel = context.WithCancel(t.console.Base().Context)
	t.playing, t.status = p, view.Row{}
	return offstage(t, p, func() (*demo.Run, error) { return t.stage.Begin(p.ctx, step) }, func(run *demo.Run) tea.Cmd {
		var reload tea.Cmd
		if run.Rebuilt {
			reload = t.console.Reload()
			t.console.Say(view.Faint, "This step needs a fresh store, so it was rebuilt.")
		}
		p.run, p.env = run, t.console.Env()
		return tea.Batch(reload, t.cue(p))
	})
}

// offstage does a step's work in the background, and goes on only if it succeeds and the step is still playing.
func offstage[T any](t *Tour, p *performance, work func() (T, error), then func(T) tea.Cmd) tea.Cmd {
	return screen.Do(t.console.Base(), func(context.Context) (T, error) { return work() }, func(result T, err error) tea.Cmd {
		if !t.goesOn(p, err) {
			return nil
		}
		return then(result)
	})
}

// goesOn says whether the step is still playing. An error ends it, and the play key then tries it again.
func (t *Tour) goesOn(p *performance, err error) bool {
	if t.playing != p || err == nil {
		return t.playing == p
	}
	if t.moveTo(t.at); errors.Is(err, context.Canceled) {
		t.status = view.Row{Tone: view.Held, Text: "The step was cancelled."}
	} else {
		t.status = view.Row{Tone: view.Blocked, Text: "That didn't go as told: " + err.Error()}
	}
	return false
}

func (t *Tour) cue(p *performance) tea.Cmd {
	c, beat := t.console, p.run.Beats[p.beat]
	return offstage(t, p, func() (demo.Cue, error) { return p.run.Cue(p.ctx, beat) }, func(cue demo.Cue) tea.Cmd {
		c.CloseAll()
		if c.Env().Model = c.Base().Model; cue.Script != nil {
			c.Env().Model = &screen.Model{Agent: cue.Script, State: screen.Ready} // so that the header says so
		}
		if beat.Scene != demo.Chat {
			return t.check(p, agent.Turn{})
		}
		c.Env().Playing = &screen.Playing{Persona: p.run.Persona, Session: p.run.Session}
		return t.say(p, cue)
	})
}

// say sends a message as the step's customer, and answers the agent's question if it has one.
func (t *Tour) say(p *performance, cue demo.Cue) tea.Cmd {
	t.console.Chat().Cue(chat.Cue{
		Context: p.ctx, Thread: cue.Thread, Says: cue.Says, By: cue.Script,
		Then: func(turn agent.Turn, err error) tea.Cmd {
			if !t.goesOn(p, err) {
				return nil
			}
			if answer, asked := p.run.Answer(p.run.Beats[p.beat], turn); asked {
				return t.say(p, answer)
			}
			return t.check(p, turn)
		},
	})
	return t.console.Show(screen.Chat, "")
}

func (t *Tour) check(p *performance, turn agent.Turn) tea.Cmd {
	n, beat := p.beat, p.run.Beats[p.beat]
	return offstage(t, p, func() (demo.Result, error) { return p.run.Check(p.ctx, beat, turn) }, func(result demo.Result) tea.Cmd {
		p.shown, t.status = true, view.Row{Tone: view.Good, Text: result.Found}
		return tea.Batch(t.reveal(beat.Scene, result), t.console.Base().After(t.dwell, func() tea.Cmd {
			if t.playing != p || p.beat != n || p.paused {
				return nil
			}
			return t.advance(p)
		}))
	})
}

// reveal brings a beat's effect into view. The chat is there already.
func (t *Tour) reveal(scene demo.Scene, result demo.Result) tea.Cmd {
	switch c := t.console; scene {
	case demo.Card:
		return c.Show(screen.Holds, result.Action.ID)
	case demo.Trail:
		return tea.Batch(c.Show(screen.Audit, ""), c.Verify())
	case demo.Receipt:
		c.Open(dialog.Rows(c.Env(), "Receipt for "+string(result.Action.ID), result.Receipt))
		return c.Show(screen.Audit, "")
	case demo.AlteredTrail:
		return tea.Batch(c.Show(screen.Audit, ""), openCopy(c.Env(), result))
	default:
		return nil
	}
}

// advance plays the next beat. After the last, the screen and the finding stay as they are until the next step.
func (t *Tour) advance(p *performance) tea.Cmd {
	if p.beat+1 == len(p.run.Beats) {
		found := t.status
		t.moveTo(t.at + 1)
		t.status = found
		return nil
	}
	p.beat, p.shown, p.paused, t.status = p.beat+1, false, false, view.Row{}
	return t.cue(p)
}
