package app

import (
	"testing"
	"time"

	"countersign/agent"
	"countersign/agent/ollamatest"
)

func TestAnOllamaThatStartsLaterIsTakenUp(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	server.SetMode(ollamatest.Down)
	now := time.Now()
	a := &App{Options: Options{OllamaHost: server.URL, Clock: func() time.Time { return now }}}
	name := func() string {
		t.Helper()
		if looked := a.chosen.lookAgain(t.Context(), a.now); looked != nil {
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
	if len(server.Await(t.Context(), "/api/chat", 1)) == 0 {
		t.Error("the model was never warmed")
	}
}
