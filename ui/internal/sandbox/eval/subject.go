package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"countersign/agent"
	"countersign/ui/internal/app"
	"countersign/ui/internal/textfile"
)

// MaxFile is the most bytes in a file of cases, a script or a saved run.
const MaxFile = 64 << 20

// Subject is the agent that is being evaluated.
type Subject struct {
	agent   *agent.Agent
	planner string
	// A script gives its next line to each turn of the run, and starts again when it runs out.
	lines []string
	taken int
}

// Choose returns the subject that the options name.
func Choose(ctx context.Context, o app.Options) (*Subject, error) {
	chosen, err := app.ChooseAgent(ctx, o)
	if err != nil {
		return nil, err
	}
	path, scripted := strings.CutPrefix(o.Model, "script:")
	switch {
	case chosen.UsesLanguageModel():
		return &Subject{agent: chosen, planner: cmp.Or(o.Planner, agent.Planners()[0])}, nil
	case !scripted:
		return &Subject{agent: chosen, planner: agent.BuiltinName}, nil
	}
	text, err := textfile.Read(path, MaxFile)
	if err != nil {
		return nil, err
	}
	s := &Subject{agent: chosen, planner: "script"}
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var line json.RawMessage
		if err := decoder.Decode(&line); err != nil {
			return nil, err
		}
		s.lines = append(s.lines, string(line))
	}
	return s, nil
}

// reads is true of the planners that say how they read a message.
func (s *Subject) reads() bool {
	return s.planner == agent.BuiltinName || s.planner == agent.Planners()[0]
}

// next is the agent for the next turn.
func (s *Subject) next() (*agent.Agent, error) {
	if s.lines == nil {
		return s.agent, nil
	}
	line := s.lines[s.taken%len(s.lines)]
	s.taken++
	return agent.Scripted(s.agent.Name(), line)
}
