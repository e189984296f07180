package drill

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"countersign/store"
)

// resultVersion changes only when a field's meaning does. Fields may be added without it.
const resultVersion = 1

// Result is one line of the results file: a trainee's score on one card.
type Result struct {
	Version int        `json:"v"`
	Run     string     `json:"run"`
	At      time.Time  `json:"at"`
	Trainee store.Name `json:"trainee"`
	Seed    int64      `json:"seed"`
	// ShopPolicy says that the run was not under the default policy.
	ShopPolicy bool `json:"shop_policy,omitempty"`
	// Retry marks a missed case that came back in the same run, after its debrief. It counts in no total.
	Retry bool `json:"retry,omitempty"`
	Score
}

// History is all the results in a training folder, the oldest first.
type History struct {
	Results []Result
	// Unread counts the lines that are damaged, or from a later release.
	Unread int
}

// ResultFile is where results are kept, as JSON Lines. It is only ever appended to.
func (h Home) ResultFile() string { return filepath.Join(string(h), "results.jsonl") }

// Record keeps results.
func (h Home) Record(ctx context.Context, results ...Result) error {
	var lines []byte
	for _, result := range results {
		result.Version = resultVersion
		line, err := store.JSON(result)
		if err != nil {
			return err
		}
		lines = append(append(lines, line...), '\n')
	}
	if err := h.extend(ctx, h.ResultFile(), func(bool) ([]byte, error) { return lines, nil }); err != nil {
		return fmt.Errorf("the result wasn't kept (%w): name a folder that you can write to with $%s", err, HomeVariable)
	}
	return nil
}

// History reads the results.
func (h Home) History() (history History, err error) {
	data, err := os.ReadFile(h.ResultFile())
	if errors.Is(err, fs.ErrNotExist) {
		return history, nil
	}
	for line := range bytes.Lines(data) {
		var result Result
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &result) != nil || result.Version < 1 || result.Version > resultVersion:
			history.Unread++
		default:
			history.Results = append(history.Results, result)
		}
	}
	return history, err
}

// Missed are the cases on which a trainee lost a mark when they last met them afresh.
func (h History) Missed(trainee store.Name) map[string]bool {
	missed := map[string]bool{}
	for _, result := range h.Results {
		if result.Trainee.Folded() == trainee.Folded() && !result.Retry {
			missed[result.Case] = result.Marks() < FullMarks
		}
	}
	return missed
}
