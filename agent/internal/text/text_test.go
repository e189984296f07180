package text_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"countersign/agent/internal/text"
)

func joined(ws text.Words) string {
	var texts []string
	for _, w := range ws {
		texts = append(texts, w.Text)
	}
	return strings.Join(texts, " ")
}

func TestSplitFoldsWordsAndKeepsNumbersWhole(t *testing.T) {
	for message, want := range map[string]string{
		"Don't refund “Péniche”!":     "dont refund peniche",
		"$1,250.00 on #1052, the 3rd": "$ 1,250.00 on # 1052 the 3rd",
		"can u check ur records":      "can you check your records",
		"雨のホーム":                       "雨 の ホ ー ム",
		" \n…":                        "",
	} {
		if got := joined(text.Split(message)); got != want {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

func TestAPatternFindsSynonymsSlipsAndRuns(t *testing.T) {
	for _, c := range []struct {
		message, pattern string
		want             bool
	}{
		{"I want my money back", "REFUND", true},
		{"pls refnud it", "REFUND", true},
		{"it keeps skipping", "KEEP", false},
		{"I'm keeping it", "KEEP", true},
		{"no, wait", "no_wait", false},
		{"no wait", "no_wait", true},
	} {
		if got := text.Split(c.message).Has(c.pattern); got != c.want {
			t.Errorf("%q has %s: %t", c.message, c.pattern, got)
		}
	}
}

func TestInteger(t *testing.T) {
	for message, want := range map[string]int{"42 mugs": 42, "twenty one mugs": 21, "two hundred fifty": 250, "two, three": 2, "mugs": 0} {
		if got, _ := text.Split(message).Integer(0); got != want {
			t.Errorf("%q gave %d, want %d", message, got, want)
		}
	}
}

func TestHedged(t *testing.T) {
	for message, want := range map[string]bool{
		"please refund it":                      false,
		"so why not just refund it now, please": false,
		"I don't want it anymore":               false,
		"is it broken? refund it":               false,
		"don't refund it":                       true,
		"what if I cancel":                      true,
		"could it be refunded":                  true,
		"my wife wants her order refunded":      true,
		"who is my contact person":              true,
	} {
		if got := text.Split(message).Hedged(); got != want {
			t.Errorf("%q is hedged: %t", message, got)
		}
	}
}

func TestYesOrNo(t *testing.T) {
	for _, c := range []struct {
		message string
		answer  text.Answer
		only    bool
	}{
		{"yes please", text.Yes, true},
		{"no problem", text.Yes, true},
		{"👍", text.Yes, true},
		{"no thanks", text.No, true},
		{"yes, no", text.No, true},
		{"yes but only the mug", text.Yes, false},
		{"no, go ahead", text.Neither, false},
		{"I'm not sure", text.Neither, false},
	} {
		if answer, only := text.Split(c.message).YesOrNo(); answer != c.answer || only != c.only {
			t.Errorf("%q gave %d, %t", c.message, answer, only)
		}
	}
}

func TestEnglishGlossesOnlyOtherLanguages(t *testing.T) {
	if ws := text.Split("Ich möchte keine Rückerstattung").English(); !ws.Has("REFUND") || !ws.Hedged() {
		t.Errorf("the German gave %q", joined(ws))
	}
	const english = "the die cast lamp was a gift"
	if got := joined(text.Split(english).English()); got != english {
		t.Errorf("the English gave %q", got)
	}
}

func TestAnyTextGivesWordsInOrderAndClausesThatCoverThem(t *testing.T) {
	pieces := strings.Split("refund|and|but|no|l'ordine|1,5|$|.|,|\"|'|-| | | |\n|\xff|é|\u0301|雨|👍|3rd|ł", "|")
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var message string
		for range random.IntN(12) {
			message += pieces[random.IntN(len(pieces))]
		}
		ws, end, inClauses := text.Split(message), 0, 0
		for _, w := range ws {
			if w.Start < end || w.Text == "" || message[w.Start:w.End] != w.Raw {
				t.Fatalf("%q gave %+v", message, w)
			}
			end = w.End
		}
		english := ws.English()
		for _, clause := range english.Clauses() {
			inClauses += len(clause)
		}
		if inClauses != len(english) {
			t.Fatalf("%q has %d words, and its clauses %d", message, len(english), inClauses)
		}
	}
}
