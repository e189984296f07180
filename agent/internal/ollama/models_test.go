package ollama_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"countersign/agent/internal/ollama"
	"countersign/agent/ollamatest"
)

const gb = 1_000_000_000

func TestBest(t *testing.T) {
	type models = []ollamatest.Model
	for name, c := range map[string]struct {
		installed models
		want      string
	}{
		"none":                  {nil, ""},
		"preferred":             {models{{Name: "other:7b", Size: 4 * gb}, {Name: "smollm2:1.7b", Size: gb}, {Name: "qwen3:1.7b", Size: gb}}, "qwen3:1.7b"},
		"largest that is brisk": {models{{Name: "s", Size: gb}, {Name: "m", Size: 4 * gb}, {Name: "l", Size: 40 * gb}}, "m"},
		"smallest of the huge":  {models{{Name: "xl", Size: 70 * gb}, {Name: "l", Size: 20 * gb}}, "l"},
		"never for embedding":   {models{{Name: "e", Size: 2 * gb, Embedding: true}, {Name: "s", Size: gb}}, "s"},
		"never in the cloud":    {models{{Name: "big:cloud"}, {Name: "alias", RemoteHost: "https://cloud.test"}}, ""},
	} {
		got, err := connect(t, ollamatest.New(t, c.installed...).URL).Best(t.Context())
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestBestGivesUpOnAServerThatSaysNothing(t *testing.T) {
	mute := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer mute.Close()
	_, err := connect(t, mute.URL, ollama.WithPatience(20*time.Millisecond)).Best(t.Context())
	wantError(t, err, ollama.ErrSlow, "try again")
}

func TestCloudModelsAreNeverNamedToTheServer(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "alias:latest", RemoteHost: "https://cloud.test"})
	client := connect(t, server.URL)
	for _, name := range []string{"big:cloud", "big:120b-CLOUD", "Alias"} {
		wantError(t, client.Check(t.Context(), name), ollama.ErrRemote, "local model")
		_, err := client.Chat(t.Context(), ollama.Request{Model: name})
		wantError(t, err, ollama.ErrRemote, "local model")
	}
	wantError(t, client.Pull(t.Context(), "big:cloud", nil), ollama.ErrRemote, "local model")
	for _, path := range []string{"/api/show", "/api/chat", "/api/pull"} {
		if got := server.Requests(path); len(got) > 0 {
			t.Errorf("%s received %v", path, got)
		}
	}
}

func TestCheckRefusesAnEmbeddingModel(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "e", Embedding: true})
	if err := connect(t, server.URL).Check(t.Context(), "e"); err == nil {
		t.Error("an embedding model passed")
	}
}

func TestPullInstallsAMissingModel(t *testing.T) {
	client := connect(t, ollamatest.New(t).URL)
	wantError(t, client.Check(t.Context(), "tiny"), ollama.ErrMissing, "console model pull tiny")

	var finished bool
	err := client.Pull(t.Context(), "tiny", func(p ollama.Progress) { finished = finished || p.Total > 0 && p.Completed == p.Total })
	if err != nil || !finished {
		t.Fatalf("error %v, progress finished %t", err, finished)
	}
	if err := client.Check(t.Context(), "tiny"); err != nil {
		t.Error(err)
	}
}

func TestPullNeedsItsLastStep(t *testing.T) {
	server := ollamatest.New(t)
	server.SetMode(ollamatest.CutStream)
	wantError(t, connect(t, server.URL).Pull(t.Context(), "tiny", nil), ollama.ErrCut, "try again")
}

func TestVersion(t *testing.T) {
	if got, err := connect(t, ollamatest.New(t).URL).Version(t.Context()); err != nil || got != "0.24.0" {
		t.Errorf("got %q, %v", got, err)
	}
}
