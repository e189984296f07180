package wording

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"countersign/guard/internal/policy"
)

// Limits on a page.
const (
	MaxSize    = 64 << 10
	maxText    = 1000 // characters
	maxEntries = 50   // of replies, and of reasons
)

// Page is an owner's wording. The zero value is the usual wording.
type Page struct {
	Notices map[Name]string `toml:"notices"`
	Replies []Reply         `toml:"reply"`
	Reasons []Reason        `toml:"reason"`
}

// Reply is a sentence that reviewers can pick, in place of typing it.
type Reply struct {
	Name string `toml:"name"`
	Text string `toml:"text"`
}

// Reason is one of the owner's own reasons for a decision.
type Reason struct {
	Code string `toml:"code"`
	// To is "pay" or "refuse".
	To    string `toml:"to"`
	Means string `toml:"means"`
	Told  string `toml:"told"`
}

// What a reason is for.
const (
	ToPay    = "pay"
	ToRefuse = "refuse"
)

const seeFormat = "`console wording show` in a new store shows the format"

// Parse reads and checks a page. Its reasons may not have the codes that are taken. The error has every mistake.
func Parse(text string, taken []string) (page Page, err error) {
	if len(text) > MaxSize {
		return page, fmt.Errorf("the page is over the limit of %d KiB: check that it is the right file", MaxSize>>10)
	}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&page); err != nil {
		return Page{}, explain(err)
	}
	if len(page.Replies) > maxEntries || len(page.Reasons) > maxEntries {
		return Page{}, fmt.Errorf("a page has at most %d replies and %d reasons: keep those in use", maxEntries, maxEntries)
	}
	var mistakes []error
	note := func(where string, problem string) {
		if problem != "" {
			mistakes = append(mistakes, fmt.Errorf("%s: %s", where, problem))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(page.Notices)) {
		for _, problem := range checkNotice(name, page.Notices[name]) {
			note("notices."+string(name), problem)
		}
	}
	for i, reply := range page.Replies {
		note(fmt.Sprint("reply ", i+1), reply.problem())
	}
	taken = slices.Clone(taken)
	for i := range page.Reasons {
		reason := &page.Reasons[i]
		reason.Code, reason.To = Code(reason.Code), Code(reason.To)
		note(fmt.Sprint("reason ", i+1), reason.problem(taken))
		taken = append(taken, reason.Code)
	}
	if mistakes != nil {
		return Page{}, errors.Join(mistakes...)
	}
	return page, nil
}

// Code is a reason's code as it is stored: "Final sale" is final_sale.
func Code(typed string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(typed)))
}

func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: there is no field %q: %s", line, strings.Join(unknown.Errors[0].Key(), "."), seeFormat)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("line %d can't be read: put each text in straight double quotes; %s", line, seeFormat)
	}
	return fmt.Errorf("%w: %s", err, seeFormat)
}

var (
	typedAmount = regexp.MustCompile(`\p{Sc}\s?\d|\d\s?\p{Sc}|\d[.,]\d\d\s?[A-Z]{3}\b|\b[A-Z]{3}\s?\d+[.,]\d\d`)
	validCode   = regexp.MustCompile(`^[a-z][a-z0-9_]{0,29}$`)
)

func checkNotice(name Name, text string) (problems []string) {
	if usual(name) == "" {
		var names []string
		for _, n := range notices {
			names = append(names, string(n.name))
		}
		return []string{policy.Unknown("notice", string(name), names)}
	}
	var known []string
	for _, p := range placeholders {
		known = append(known, string(p.name))
	}
	var used []Placeholder
	for _, braces := range braced.FindAllString(text, -1) {
		found := placeholderIn(braces)
		if used = append(used, found); !slices.Contains(known, string(found)) {
			problems = append(problems, policy.Unknown("placeholder", string(found), known))
		}
	}
	for _, braces := range braced.FindAllString(usual(name), -1) {
		if needed := placeholderIn(braces); needed != Why && !slices.Contains(used, needed) {
			problems = append(problems, fmt.Sprintf("it must keep %s, which comes from the record: put it back", braces))
		}
	}
	if strings.ContainsAny(braced.ReplaceAllString(text, ""), "{}") {
		problems = append(problems, "a brace has no partner: write a placeholder like {id}")
	}
	if typedAmount.MatchString(text) {
		problems = append(problems, "it has an amount of its own: use {amount}, which comes from the record")
	}
	return append(problems, tooLong(text))
}

func tooLong(text string) string {
	if utf8.RuneCountInString(text) > maxText {
		return fmt.Sprintf("it is over %d characters: shorten it", maxText)
	}
	return ""
}

func (r Reply) problem() string {
	switch {
	case strings.TrimSpace(r.Name) == "" || strings.TrimSpace(r.Text) == "":
		return "it needs a name and a text"
	case braced.MatchString(r.Text):
		return "a saved reply is sent word for word: take out its placeholder"
	}
	return tooLong(r.Name + r.Text)
}

func (r Reason) problem(taken []string) string {
	switch {
	case !validCode.MatchString(r.Code):
		return "its code must be a word or two, in up to 30 plain letters and digits, such as price_match"
	case slices.Contains(taken, r.Code):
		return fmt.Sprintf("there is a reason %s already: use another code", r.Code)
	case r.To != ToPay && r.To != ToRefuse:
		return `say what it is for, with to = "pay" or to = "refuse"`
	case r.To == ToPay && r.Told != "":
		return "customers are told only reasons to refuse: take out told"
	case braced.MatchString(r.Told):
		return "told is sent word for word: take out its placeholder"
	}
	return tooLong(r.Means + r.Told)
}

// Template is the page of a store that has none: the usual wording, ready to edit.
func Template() string {
	var page strings.Builder
	page.WriteString(`# What customers are told, and what reviewers can pick from.
#
#   console wording show > wording.toml
#   console wording check wording.toml
#   console wording apply wording.toml
#
# The record chooses the notice and fills its placeholders. A notice must keep the {outcome}, {request} and {id} that it
# has here, and may add any of these. One that is left out keeps its usual text.
#
`)
	for _, p := range placeholders {
		fmt.Fprintf(&page, "#   %-17s %s\n", "{"+p.name+"}", p.example)
	}
	page.WriteString("\n[notices]\n")
	for _, n := range notices {
		fmt.Fprintf(&page, "# %s\n%s = %q\n", n.when, n.name, n.text)
	}
	page.WriteString(`
# A saved reply can be added to a notice, or sent in answer to a handoff.
#
# [[reply]]
# name = "Keep it"
# text = "There is no need to send it back."

# Your own reasons join the menus. The customer reads "told" when it is the reason for a refusal.
#
# [[reason]]
# code = "personalised"
# to = "refuse"    # or "pay"
# means = "made to order"
# told = "We can't take back items that were made for you."
`)
	return page.String()
}
