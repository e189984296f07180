// Package script replays a model's part from a file, for tests and lessons. What it calls and says gets every check
// that a real model's does.
package script

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"countersign/agent/internal/planner"
	"countersign/agent/internal/tools"
)

type step struct {
	Calls []struct {
		Name tools.Name      `json:"name"`
		Args json.RawMessage `json:"args"`
	} `json:"calls"`
	Say        string   `json:"say"`
	Confidence *float64 `json:"confidence"`
}

// Script is a planner that takes its next step for each customer message, whatever the message says.
type Script struct {
	steps []step
	next  atomic.Int64
}

// Parse reads JSON Lines: a step on each line.
func Parse(text string) (*Script, error) {
	script := &Script{}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	for {
		start := decoder.InputOffset()
		var next step
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			rest := bytes.TrimLeft([]byte(text[start:]), " \t\r\n")
			return nil, fmt.Errorf(`line %d: %w: write each line like {"calls": [{"name": "get_my_invoices", "args": {}}], "say": "..."}`,
				strings.Count(text[:len(text)-len(rest)], "\n")+1, err)
		}
		script.steps = append(script.steps, next)
	}
	if script.steps == nil {
		return nil, errors.New("it has no lines: write one for each customer message")
	}
	return script, nil
}

// Plan takes the next step.
func (s *Script) Plan(ctx context.Context, turn *planner.Turn) error {
	n := int(s.next.Add(1))
	if n > len(s.steps) {
		return fmt.Errorf("the script ended after line %d: add a line for each customer message", len(s.steps))
	}
	next := s.steps[n-1]
	turn.Trace.Plan, turn.Tools.Confidence = fmt.Sprintf("line %d of the script", n), next.Confidence
	if err := turn.Draft(next.Say); err != nil {
		return err
	}
	for _, call := range next.Calls {
		if _, err := turn.Tools.Call(ctx, call.Name, call.Args); err != nil {
			return err
		}
	}
	return turn.Write(next.Say)
}
