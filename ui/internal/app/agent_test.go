package app

import (
	"strings"
	"testing"
	"time"

	"countersign/agent"
	"countersign/agent/ollamatest"
	"countersign/guard/helppage"
)

func TestAnOllamaThatStartsLaterIsTakenUp(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	server.SetMode(ollamatest.Down)
	now := time.Now()
	a, err := Init(Options{Data: t.TempDir(), Reviewer: "lena", OllamaHost: server.URL, Clock: func() time.Time { return now }}, false, false)
	if err == nil {
		defer a.Gate.Close()
		err = a.Gate.ApplyPage("lena", helppage.Name, "## Engraving\nWe engrave rings.")
	}
	if err != nil {
		t.Fatal(err)
	}
	name := func() string {
		t.Helper()
		if looked := a.chosen.lookAgain(t.Context(), a); looked != nil {
			<-looked // however busy the machine is
		}
		chosen, err := a.Agent(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return chosen.Name()
	}
	if got := name(); got != agent.BuiltinName {
		t.Fatalf("with no server, got %s", got)
	}
	server.SetMode(ollamatest.Healthy)
	if got := name(); got != agent.BuiltinName {
		t.Errorf("Ollama was asked again at once, and gave %s", got)
	}
	now = now.Add(lookEvery)
	if got := name(); got != "tiny" {
		t.Errorf("got %s", got)
	}
	if warming := server.Await(t.Context(), "/api/chat", 1)[0]; !strings.Contains(warming, "Engraving") {
		t.Error("the model was warmed without the help page")
	}
}
