package text

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"countersign/fixtures"
)

// glossary has the words that customers use in one other language, by first byte, with the longest entries first.
type glossary map[byte][]entry

type entry struct {
	words   []string // a trailing * matches any ending
	english string
}

var glossaries = sync.OnceValue(func() (all []glossary) {
	names, _ := fs.Glob(fixtures.Phrases(), "languages/*.txt") // only a malformed pattern fails
	for _, name := range names {
		g := glossary{}
		for _, line := range Lines(name) {
			english, entries, _ := strings.Cut(line, ":")
			for run := range strings.FieldsSeq(Fold(entries)) {
				g[run[0]] = append(g[run[0]], entry{strings.Split(run, "_"), english})
			}
		}
		for _, entries := range g {
			slices.SortStableFunc(entries, func(a, b entry) int { return len(b.words) - len(a.words) })
		}
		all = append(all, g)
	}
	return all
})

// English puts a message in another language into English word for word, which is enough to find its order, dates and
// negations. Titles, and words that no glossary has, stay as they are. So does a message that reads better as English.
func (ws Words) English() Words {
	if !slices.ContainsFunc(ws, foreign) {
		return ws
	}
	best, bestLead, parted := ws, 0, ws.withoutElisions()
	for _, g := range glossaries() {
		if english, lead := g.apply(parted); lead > bestLead {
			best, bestLead = english, lead
		}
	}
	if bestLead > 0 {
		vocabulary().tag(best)
	}
	return best
}

func foreign(w Word) bool { return !w.Everyday && !w.Own && len(w.Text) > 2 }

// withoutElisions parts words at an apostrophe, as French and Italian do: l'ordine.
func (ws Words) withoutElisions() (parted Words) {
	for _, w := range ws {
		if at := strings.IndexAny(w.Raw, "'’"); at > 0 && foreign(w) {
			head := w
			head.Text = Fold(w.Raw[:at])
			if w.Text, w.Pause = Fold(w.Raw[at:]), NoPause; head.Text != "" {
				parted = append(parted, head)
			}
		}
		if w.Text = strings.ReplaceAll(w.Text, "ł", "l"); w.Text != "" {
			parted = append(parted, w)
		}
	}
	return parted
}

// apply returns the English, and how much more of the message belongs to this language than to English.
func (g glossary) apply(ws Words) (english Words, lead int) {
	matched := 0
	for i := 0; i < len(ws); i++ {
		w := ws[i]
		at := slices.IndexFunc(g[w.Text[0]], func(e entry) bool { return e.starts(ws[i:]) })
		if at < 0 || w.Own {
			if english = append(english, w); w.Everyday && !w.Numeric() && len(w.Text) > 2 {
				lead--
			}
			continue
		}
		e := g[w.Text[0]][at]
		for _, w := range ws[i : i+len(e.words)] {
			// A short or English word could be anything, so it only chooses between languages.
			if matched++; foreign(w) {
				lead++
			}
		}
		i += len(e.words) - 1
		for word := range strings.FieldsSeq(e.english) {
			english = append(english, Word{Text: word, Raw: word, Start: w.Start, End: ws[i].End, Pause: w.Pause, Lead: ' '})
			w.Pause = NoPause
		}
	}
	if lead <= 0 {
		return nil, 0
	}
	return english, lead + matched
}

func (e entry) starts(ws Words) bool {
	return len(e.words) <= len(ws) && slices.EqualFunc(e.words, ws[:len(e.words)], func(word string, w Word) bool {
		stem, open := strings.CutSuffix(word, "*")
		return w.Text == word || open && strings.HasPrefix(w.Text, stem)
	})
}
