package screen

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/agent"
)

// ModelState is how the model is doing, in the header's word for it.
type ModelState string

// The states of a model.
const (
	Looking ModelState = "looking"
	Warming ModelState = "warming"
	Ready   ModelState = "ready"
	Down    ModelState = "down"
)

// Model is what the agent runs on.
type Model struct {
	// Agent is nil until one has been found.
	Agent *agent.Agent
	State ModelState
	// Err is why it is down.
	Err error
}

// Report records how the latest use of the model went. The agent is nil if none could be found.
func (m *Model) Report(used *agent.Agent, err error) {
	*m = Model{Agent: used, State: Ready}
	if err != nil && (used == nil || used.UsesLanguageModel()) {
		m.State, m.Err = Down, err
	}
}

// WarmModel readies the agent that has been found, and has the header say so meanwhile.
func (e *Env) WarmModel() tea.Cmd {
	model, found := e.Model, e.Model.Agent
	model.State = Warming
	warm := func(ctx context.Context) (*agent.Agent, error) { return found, found.Warm(ctx) }
	return Do(e, warm, func(_ *agent.Agent, err error) tea.Cmd {
		if model.State == Warming { // a turn that has ended meanwhile knows better
			model.Report(found, err)
		}
		return nil
	})
}

// Builtin says that the agent is the one that needs no language model.
func (m *Model) Builtin() bool { return m.Agent != nil && m.Agent.Name() == agent.BuiltinName }

// Scripted says that the agent replays a file.
func (m *Model) Scripted() bool {
	return m.Agent != nil && !m.Agent.UsesLanguageModel() && !m.Builtin()
}
