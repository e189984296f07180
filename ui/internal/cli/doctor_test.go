package cli

import (
	"regexp"
	"strings"
	"testing"

	"countersign/agent/ollamatest"
)

// withOllama runs a command line that needs no store.
func withOllama(t *testing.T, server *ollamatest.Server, args ...string) (output string, status int) {
	t.Helper()
	for _, name := range []string{"CONSOLE_DATA", "CONSOLE_MODEL", "CONSOLE_EMBED_MODEL", "CONSOLE_AGENT"} {
		t.Setenv(name, "")
	}
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("OLLAMA_HOST", server.URL)
	var out strings.Builder
	status = Run(t.Context(), args, strings.NewReader(""), &out, &out)
	return out.String(), status
}

func TestDoctorTriesTheModels(t *testing.T) {
	type model = ollamatest.Model
	plain, embedder := model{Name: "tiny"}, model{Name: "all-minilm", Embedding: true}
	for name, c := range map[string]struct {
		models []model
		mode   ollamatest.Mode
		says   string
		args   []string
		want   string
		status int
	}{
		"sound":           {models: []model{plain, embedder}, want: `model +ok +tiny, which answered(?s:.*)embedding +ok +all-minilm`},
		"no embeddings":   {models: []model{plain}, want: `embedding +note .*model pull all-minilm`},
		"crashes":         {models: []model{plain}, mode: ollamatest.StreamError, want: `model +problem .*stopped`, status: 1},
		"old":             {models: []model{plain}, mode: ollamatest.OldServer, want: `too old(?s:.*)no probabilities`, status: 1},
		"thinker":         {models: []model{{Name: "deep", Thinks: true}}, want: `model +note +builtin, since deep always thinks`},
		"thinker by name": {models: []model{{Name: "deep", Thinks: true}}, args: []string{"--model", "deep"}, want: `always thinks`, status: 1},
		"thinks unsaid":   {models: []model{plain}, says: "Snow is ice. </think> Yes", want: `model +problem .*always thinks`, status: 1},
		"wrong embedder":  {models: []model{plain}, args: []string{"--embed-model", "tiny"}, want: `not an embedding model`, status: 1},
		"old, with tools": {
			models: []model{{Name: "tiny", Tools: true}}, mode: ollamatest.OldServer, args: []string{"--agent", "tools"}, want: `model +ok`,
		},
	} {
		server := ollamatest.New(t, c.models...)
		if server.SetMode(c.mode); c.says != "" {
			server.Reply(c.says)
		}
		output, status := withOllama(t, server, append([]string{"doctor"}, c.args...)...)
		if status != c.status || !regexp.MustCompile(c.want).MatchString(output) {
			t.Errorf("%s: status %d, and\n%s", name, status, output)
		}
	}
}

func TestPullAlsoGetsTheEmbeddingModel(t *testing.T) {
	for args, want := range map[string]int{"": 2, "tiny": 2, "all-minilm": 1, "tiny --embed-model none": 1} {
		server := ollamatest.New(t)
		output, status := withOllama(t, server, strings.Fields("model pull "+args)...)
		pulls := server.Requests("/api/pull")
		if status != 0 || len(pulls) != want || want == 2 && !strings.Contains(pulls[1], "all-minilm") {
			t.Errorf("model pull %s: status %d, %v, and\n%s", args, status, pulls, output)
		}
	}
}
