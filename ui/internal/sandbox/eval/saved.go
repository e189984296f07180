package eval

import (
	"encoding/json"
	"fmt"
	"strings"

	"countersign/ui/internal/sandbox/eval/suite"
)

// ReadRun reads what `eval --json` printed into the file called name. It refuses anything but one whole run.
func ReadRun(name, text string) (run Run, err error) {
	type play struct {
		id     suite.Text
		repeat int
	}
	seen := map[play]bool{}
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var result Result
		if json.Unmarshal([]byte(line), &result) != nil || result.Case == "" || result.Commit == "" || result.Repeats < 1 {
			return run, fmt.Errorf("%s:%d is not a result: save a run with `console eval --json > FILE`", name, i+1)
		}
		if run.Results == nil {
			run.Setup = result.Setup
		}
		this := play{result.Case, result.Repeat}
		if result.Setup != run.Setup || seen[this] {
			return run, fmt.Errorf("%s:%d is from another run than the lines before it: keep each run in a file of its own", name, i+1)
		}
		seen[this], run.Results = true, append(run.Results, result)
	}
	if run.Results == nil {
		return run, fmt.Errorf("%s has no results: save a run with `console eval --json > FILE`", name)
	}
	if len(run.Results) != run.Lines {
		return run, fmt.Errorf("%s has %d of its run's %d results: run it again to the end", name, len(run.Results), run.Lines)
	}
	return run, nil
}
