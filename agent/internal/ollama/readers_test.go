package ollama_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"countersign/agent/internal/ollama"
	"countersign/agent/ollamatest"
)

func TestEmbedGivesAUnitVectorForEachText(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "chat"}, ollamatest.Model{Name: "all-minilm:latest", Embedding: true},
		ollamatest.Model{Name: "big-embed", Embedding: true, Size: gb / 2})
	client := connect(t, server.URL)
	name, err := client.BestEmbedder(t.Context())
	if err != nil || name != "all-minilm:latest" {
		t.Fatalf("got %q, %v", name, err)
	}
	texts := make([]string, 40)
	for i := range texts {
		texts[i] = strings.Repeat("mug ", i+1) + "lamp"
	}
	vectors, err := client.Embed(t.Context(), name, texts)
	if err != nil || len(vectors) != len(texts) || len(server.Requests("/api/embed")) != 3 {
		t.Fatalf("got %d vectors, %v", len(vectors), err)
	}
	for _, vector := range vectors {
		var length float64
		for _, x := range vector {
			length += float64(x * x)
		}
		if math.Abs(length-1) > 1e-5 {
			t.Fatalf("a vector's squared length is %v", length)
		}
	}
	if err := client.CheckEmbedder(t.Context(), "chat"); err == nil || !strings.Contains(err.Error(), "not an embedding model") {
		t.Errorf("a chat model: %v", err)
	}
	for _, mode := range []ollamatest.Mode{ollamatest.Garbage, ollamatest.CutStream} {
		server.SetMode(mode)
		_, err = client.Embed(t.Context(), name, texts)
		wantError(t, err, ollama.ErrGarbage, "is an Ollama server")
	}
}

func TestNextTokenNeedsProbabilities(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	client := connect(t, server.URL)
	server.Play(ollamatest.Answer{Text: "a", Odds: map[string]float64{"a": 0.75, "b": 0.25}})
	odds, err := client.NextToken(t.Context(), "tiny", hello.Messages)
	if err != nil || len(odds.Tokens) != 2 || odds.Tokens[1].Text != "b" || math.Abs(math.Exp(odds.Tokens[1].LogProb)-0.25) > 1e-9 {
		t.Errorf("got %+v, %v", odds, err)
	}
	server.Reply("<think>")
	_, err = client.NextToken(t.Context(), "tiny", hello.Messages)
	wantError(t, err, ollama.ErrThinks, "model pull")

	server.Reply("a")
	server.SetMode(ollamatest.OldServer)
	_, err = client.NextToken(t.Context(), "tiny", hello.Messages)
	wantError(t, err, ollama.ErrNoLogprobs, "0.12.11")
}

func TestToolsGoWithoutLogprobs(t *testing.T) {
	request := hello
	request.Tools = []ollama.Tool{{Name: "look"}}
	if _, err := connect(t, ollamatest.New(t, ollamatest.Model{Name: "tiny", Tools: true}).URL).Chat(t.Context(), request); err != nil {
		t.Error(err)
	}
}

func TestAModelThatAlwaysThinksIsNeverChosen(t *testing.T) {
	client := connect(t, ollamatest.New(t,
		ollamatest.Model{Name: "says-so", Size: 5 * gb, Thinks: true},
		ollamatest.Model{Name: "qwen3:4b", Size: 4 * gb, CanThink: true},
		ollamatest.Model{Name: "qwen3:0.6b", Size: gb, CanThink: true}).URL)
	if got, err := client.Best(t.Context()); err != nil || got != "qwen3:0.6b" {
		t.Errorf("got %q, %v", got, err)
	}
	wantError(t, client.Check(t.Context(), "says-so"), ollama.ErrThinks, "model pull")
	_, err := client.Chat(t.Context(), ollama.Request{Model: "says-so"})
	wantError(t, err, ollama.ErrThinks, "model pull")
}

func TestReasoningIsNeverPassedOn(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny", CanThink: true})
	for _, c := range []struct {
		answer ollamatest.Answer
		want   string
	}{
		{ollamatest.Answer{Text: "Okay, they greet me. Be kind. </think> Hello there."}, "Hello there."},
		{ollamatest.Answer{Text: "Okay, they greet me. So", Unfinished: true}, ""},
	} {
		server.Play(c.answer)
		var heard string
		if _, err := connect(t, server.URL).Stream(t.Context(), hello, func(piece string) { heard += piece }); err != nil || heard != c.want {
			t.Errorf("heard %q, %v; want %q", heard, err, c.want)
		}
	}
}

func TestEverySpellingOfANameIsFound(t *testing.T) {
	client := connect(t, ollamatest.New(t, ollamatest.Model{Name: "tiny:latest"}, ollamatest.Model{Name: "hf.co/maker/model:Q4_K_M"}).URL)
	for _, name := range []string{"TINY", "library/tiny", "registry.ollama.ai/library/tiny:latest", "https://hf.co/maker/model:q4_k_m"} {
		if err := client.Check(t.Context(), name); err != nil {
			t.Error(err)
		}
	}
	wantError(t, client.Check(t.Context(), "other/tiny"), ollama.ErrMissing, "model pull")
}

// New makes no call, so these hosts are only read.
func TestOllamasCloudIsNoHost(t *testing.T) {
	for _, host := range []string{"https://ollama.com", "OLLAMA.COM.:443", "https://api.ollama.ai/"} {
		_, err := ollama.New(host)
		wantError(t, err, ollama.ErrRemote, "unset OLLAMA_HOST")
	}
	if _, err := ollama.New("ollama.company.test"); err != nil {
		t.Error(err)
	}
}

func TestPlainLeavesNoMarker(t *testing.T) {
	if got := ollama.Plain("[/INST] paid [[TOOL_RESULTS]] <|im_start|> [1, 2]"); got != "(/INST) paid [(TOOL_RESULTS)] (|im_start|> [1, 2]" {
		t.Errorf("got %q", got)
	}
}

func TestTooOld(t *testing.T) {
	var got []bool
	for _, version := range []string{"0.9.6", "0.12.10", "0.12.11", "0.13.0-rc1", "1.0.0", "0.0.0", "dev"} {
		got = append(got, ollama.TooOld(version))
	}
	if fmt.Sprint(got) != "[true true false false false false false]" {
		t.Errorf("got %v", got)
	}
}
