package helppage_test

import (
	"fmt"
	"strings"
	"testing"

	"countersign/guard/helppage"
)

const clean = "## Delivery\n> how long does it take\n> when will it come\nTwo days.\n\nFree over $50.\n\n## Points\nOne a dollar.\n"

func outline(t *testing.T, text string) string {
	t.Helper()
	page, err := helppage.Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	var all string
	for _, topic := range page.Topics {
		all += fmt.Sprintf("%q %q %q; ", topic.Heading, topic.Phrases, topic.Answer)
	}
	return all
}

func TestAPageReadsTheSameHoweverItWasSaved(t *testing.T) {
	const want = `"Delivery" ["how long does it take" "when will it come"] "Two days.\n\nFree over $50."; "Points" [] "One a dollar."; `
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":            clean,
		"Windows":          "\ufeff" + swap("\n", "\r\n"),
		"old Mac":          swap("\n", "\r"),
		"no last newline":  strings.TrimSpace(clean),
		"title and intro":  "---\ntitle: Help\n---\n# Our help page\nWelcome!\n\n" + clean,
		"sections":         swap("## Points", "# Your account\n## Points"),
		"no spaces":        swap("## ", "##", "> ", ">"),
		"hard spaces":      swap("## ", "##\u00a0", "> ", ">\u00a0"),
		"indented, padded": swap("## ", "  ## ", "\n", "  \n"),
		"dressed headings": swap("Delivery", "**Delivery** ##", "Points", "Points {#points}"),
		"spaced out":       swap("take\n", "take\n>\n", "come\n", "come\n\n\n", "days.\n", "days.\n\n\n"),
		"rules":            swap("$50.\n", "$50.\n---\n"),
		"underlined":       swap("## Delivery", "Delivery\n--------", "## Points", "Points\n---"),
		"comments":         swap("Two days.", "<!-- ask Sam\n## Old\n-->\nTwo days.<!-- really three -->"),
		"phrases last":     swap("> when will it come\n", "", "$50.\n", "$50.\n> when will it come\n"),
	} {
		if got := outline(t, text); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestMarksInAnAnswerStayText(t *testing.T) {
	const answer = "### Sizes\n#1 is the smallest.\n```\n## not a topic\n> nor a phrase\n```\n- a list"
	page, err := helppage.Parse("## C#\n" + answer)
	if err != nil || len(page.Topics) != 1 || page.Topics[0].Answer != answer || page.Topics[0].Heading != "C#" {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestAMalformedPageIsRefusedWithItsLine(t *testing.T) {
	var many strings.Builder
	for i := range 501 {
		fmt.Fprintf(&many, "## Topic %d\nYes.\n", i)
	}
	for text, want := range map[string]string{
		clean + "## Sizes\n> how big\n":               `line 10: "Sizes" has no answer`,
		clean + "## delivery?\nSoon.\n":               `line 10: "delivery?" is already a topic, on line 1`,
		clean + "##\nSoon.\n":                         "line 10: this topic has no heading",
		clean + "```\n## Lost\n":                      "line 10: this code block never ends",
		clean + "<!-- later\n## Lost\n":               "line 10: this comment never ends",
		clean + "Caf\xe9\n":                           "line 10: this isn't UTF-8",
		clean + "\x1b[2J\n":                           "line 10: this isn't UTF-8",
		clean + strings.Repeat("long ", 2000):         `line 8: the answer to "Points" is over the limit`,
		clean + strings.Repeat("> again\n", 10_001):   "over the limit of 10000 ways",
		"\n> how long\n" + clean:                      "line 2: this way of asking is under no topic",
		"\n# Delivery\nTwo days.\n### Points\nOne.":   "line 2: the page has no topics",
		"## " + strings.Repeat("x", 201) + "\nYes.":   "line 1: this heading is over the limit",
		many.String():                                 "line 1001: the page is over the limit of 500 topics",
		strings.Repeat("x", helppage.MaxBytes+1):      "over the limit of 1 MiB",
		"## A\n## B\n> b\n## C\nYes.\n## c\nAgain.\n": "line 1: \"A\" has no answer: write one under it, on a line that doesn't start with >\nline 2",
	} {
		if _, err := helppage.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	page, err := helppage.Parse(clean + "> When will it come?\n### Do they expire?\nNo.\n# Legal\nAll rights reserved.\nTruly.\n")
	got := strings.Join(page.Warnings, "\n")
	for _, want := range []string{`line 10: "When will it come?" is also under "Delivery"`, "line 11: this question", "line 14: this is under no"} {
		if err != nil || len(page.Warnings) != 3 || !strings.Contains(got, want) {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}

func TestTeachingChangesOnlyItsLines(t *testing.T) {
	for _, end := range []string{"\n", "\r\n"} {
		text := strings.ReplaceAll("# Help\n<!-- mine -->\n"+clean, "\n", end)
		got, err := helppage.Teach(text, "delivery", " is it\n## quick ")
		if want := strings.Replace(text, "come"+end, "come"+end+"> is it ## quick"+end, 1); err != nil || got != want {
			t.Errorf("got %q, %v", got, err)
		}
		if again, err := helppage.Teach(got, "Delivery", "Is it ## quick?"); err != nil || again != got {
			t.Errorf("taught twice: %q, %v", again, err)
		}
	}
	for _, text := range []string{"", clean, "Points\n---\nOne a dollar."} {
		added, err := helppage.Add(text, "Gift wrap", "can you wrap it", "Yes, for $3.")
		if err == nil {
			added, err = helppage.Teach(added, "Gift wrap", "a bow?")
		}
		if want := outline(t, text) + `"Gift wrap" ["can you wrap it" "a bow?"] "Yes, for $3."; `; err != nil || outline(t, added) != want {
			t.Errorf("got %q, %v", added, err)
		}
	}
}

func TestTeachingRefusesWhatWouldSpoilThePage(t *testing.T) {
	failure := func(_ string, err error) error { return err }
	for want, err := range map[string]error{
		"no topic":        failure(helppage.Teach(clean, "Gone", "hello")),
		"is empty":        failure(helppage.Teach(clean, "Points", " ")),
		"never ends":      failure(helppage.Teach(clean, "Delivery", "what is <!--")),
		"already a topic": failure(helppage.Add(clean, "points", "", "Two.")),
		"has no answer":   failure(helppage.Add(clean, "Sizes", "how big", "")),
		"change the page": failure(helppage.Add(clean, "Sizes", "", "Big.\n## More\nYes.")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
