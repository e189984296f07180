package app_test

import (
	"context"
	"testing"
	"time"

	"countersign/guard"
	"countersign/ui/internal/app"
)

func TestAServersConsolesShareOnlyARecentCheckThatPassed(t *testing.T) {
	now := time.Now()
	server := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "lee", Clock: func() time.Time { return now }}, false, false))
	for i, step := range []struct {
		console    *app.App
		later      time.Duration
		key, fault string
		runs       bool
	}{
		{server.For("ana"), 0, "a", "broken", true},
		{server.For("ana"), 0, "a", "", true},
		{server.For("bo"), 30 * time.Second, "a", "", false},
		{server.For("bo"), 30 * time.Second, "a", "", true},
		{server.For("bo"), 0, "restored", "", true},
		{server, 0, "restored", "", true},
	} {
		now = now.Add(step.later)
		ran := false
		verdict := must(step.console.Opening(step.key, func(context.Context) (guard.Verdict, error) {
			ran = true
			return guard.Verdict{Records: 7, Fault: step.fault}, nil
		})(t.Context()))
		if ran != step.runs || verdict.Records != 7 || verdict.Fault != step.fault {
			t.Errorf("step %d: ran %v, and gave %+v", i, ran, verdict)
		}
	}
}
