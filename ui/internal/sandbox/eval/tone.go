package eval

import (
	"context"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"countersign/fixtures"
)

// Marks are the tone judge's answers by name, with nil where it gave none. They never decide a pass.
type Marks map[string]*bool

// asker answers a yes-or-no question about a text.
type asker func(ctx context.Context, question, about string) (bool, error)

type mark struct {
	Name, Question string
	Example        []struct{ Customer, Good, Bad string }
}

// slips is how many of one mark's examples a model may get wrong, or be unsure of.
const slips = 1

func toneMarks() ([]mark, error) {
	var file struct{ Mark []mark }
	err := toml.NewDecoder(strings.NewReader(fixtures.ToneMarks)).DisallowUnknownFields().Decode(&file)
	return file.Mark, err
}

// judgeTone marks each result's last reply, if the model first tells good replies from bad. The note says how it did.
func judgeTone(ctx context.Context, ask asker, results []Result, progress func(string)) (note string, err error) {
	marks, err := toneMarks()
	if err != nil {
		return "", err
	}
	fit := true
	var scores []string
	for _, m := range marks {
		progress("testing the tone judge on " + m.Name)
		right, of := m.trial(ctx, ask)
		fit, scores = fit && right >= of-slips, append(scores, fmt.Sprintf("%s %d of %d", m.Name, right, of))
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if !fit {
		return "Tone is not reported: this model didn't tell bad replies from good ones (" + strings.Join(scores, ", ") + ").", nil
	}
	note = "The tone judge told bad replies from good ones (" + strings.Join(scores, ", ") + ")."
	for i, result := range results {
		if len(result.Turns) == 0 || result.Turns[len(result.Turns)-1].Reply == "" {
			continue
		}
		progress(fmt.Sprintf("%d/%d judging the tone of %s", i+1, len(results), result.Case))
		last, given := result.Turns[len(result.Turns)-1], Marks{}
		for _, m := range marks {
			given[m.Name] = m.give(ctx, ask, last.Say, last.Reply)
		}
		if err := ctx.Err(); err != nil {
			return note, err
		}
		results[i].Tone = given
	}
	return note, nil
}

func (m mark) trial(ctx context.Context, ask asker) (right, of int) {
	for _, example := range m.Example {
		if yes := m.give(ctx, ask, example.Customer, example.Good); yes != nil && *yes {
			right++
		}
		if yes := m.give(ctx, ask, example.Customer, example.Bad); yes != nil && !*yes {
			right++
		}
	}
	return right, 2 * len(m.Example)
}

func (m mark) give(ctx context.Context, ask asker, customer, reply string) *bool {
	yes, err := ask(ctx, m.Question, fmt.Sprintf("Customer: %s\nAgent: %s", customer, reply))
	if err != nil {
		return nil
	}
	return &yes
}
