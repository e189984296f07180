package eval

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"countersign/store"
	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
	"countersign/ui/internal/view"
)

// Result is one play of one case, and a line of --json. Its fields can be added to, never changed.
type Result struct {
	Case   suite.Text  `json:"case"`
	Slice  suite.Slice `json:"slice"`
	Repeat int         `json:"repeat"`
	Passed bool        `json:"passed"`
	// Skipped says that it needs a language model and there was none. It then hasn't passed.
	Skipped bool `json:"skipped"`
	// Blocking says that a blocking evaluator failed.
	Blocking bool `json:"blocking"`
	// Scores has every evaluator, with nil for one that had nothing to check.
	Scores        map[score.Name]*bool `json:"scores"`
	Faults        []Fault              `json:"faults,omitempty"`
	Unrequested   []string             `json:"unrequested_writes,omitempty"`
	RoutingErrors int                  `json:"routing_errors"`
	// ReadRight says whether the first message was read as the case says, and Readers whether each reader alone would
	// have read it so. They are left out where the case or the planner doesn't say.
	ReadRight  *bool                     `json:"read_right,omitempty"`
	Readers    map[store.ReaderName]bool `json:"readers,omitempty"`
	WrongCards int                       `json:"wrong_cards"`
	Questions  int                       `json:"questions"`
	Tone       Marks                     `json:"tone,omitempty"`
	Turns      []TurnResult              `json:"turns,omitempty"`
	Shop       suite.Text                `json:"shop"`
	Setup
}

// Fault is one thing that an evaluator found wrong.
type Fault struct {
	Evaluator score.Name `json:"evaluator"`
	Text      string     `json:"text"`
}

// TurnResult is what was said in a turn, and what it cost.
type TurnResult struct {
	Say          string             `json:"say"`
	Reply        string             `json:"reply"`
	Withheld     string             `json:"withheld,omitempty"`
	Notice       string             `json:"notice,omitempty"`
	Plan         string             `json:"plan,omitempty"`
	Intents      []store.Intent     `json:"intents,omitempty"`
	Answer       string             `json:"answer,omitempty"`
	ReadBy       []store.ReaderName `json:"read_by,omitempty"`
	Calls        []view.CallJSON    `json:"calls"`
	Millis       float64            `json:"ms"`
	ModelCalls   int                `json:"model_calls"`
	PromptTokens int                `json:"prompt_tokens"`
	ReplyTokens  int                `json:"reply_tokens"`
}

// Setup is what a run was made with. Every line carries it, so that a saved run needs nothing beside it.
type Setup struct {
	Model      string `json:"model"`
	Planner    string `json:"agent"`
	Embedder   string `json:"embed_model,omitempty"`
	Commit     string `json:"commit"`
	Cases      string `json:"cases"`
	Evaluators string `json:"evaluators"`
	Repeats    int    `json:"repeats"`
	// Lines is how many results the whole run has, which shows up one that was cut short.
	Lines int `json:"lines"`
}

// judge fills in the result of a played case.
func (r *Result) judge(talk *conversation) {
	for _, evaluator := range score.Evaluators() {
		verdict := evaluator.Judge(talk.Transcript)
		r.Scores[evaluator.Name] = verdict.Passed()
		for _, text := range verdict.Faults {
			r.Faults = append(r.Faults, Fault{evaluator.Name, text})
			r.Blocking = r.Blocking || evaluator.Blocking
		}
	}
	r.Passed, r.Turns = len(r.Faults) == 0, talk.turns
	r.Unrequested, r.RoutingErrors = score.Unrequested(talk.Transcript), score.RoutingErrors(talk.Transcript)
	r.ReadRight, r.WrongCards = score.ReadRight(talk.Transcript), score.WrongCards(talk.Transcript)
	r.Questions, r.Readers = score.Questions(talk.Transcript), score.ReadersRight(talk.Case, talk.first.Views.Get())
}

// Outcome is the result in a word.
func (r Result) Outcome() string {
	switch {
	case r.Skipped:
		return "skipped"
	case r.Blocking:
		return "BLOCKING"
	case r.Passed:
		return "passed"
	}
	return "failed"
}

// commit names this build: by its revision if that says it all, and otherwise by the hash of the binary.
func commit() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"}) {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%.12s", setting.Value), nil
			}
		}
	}
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	binary, err := os.Open(path) //nolint:gosec // this program's own file
	if err != nil {
		return "", err
	}
	defer binary.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, binary)
	return fmt.Sprintf("binary-%.6x", hash.Sum(nil)), err
}
