package classify

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"
)

// glossary turns the words that customers use in one other language into English. It is indexed by first letter, with
// the longest entries first.
type glossary map[byte][]entry

type entry struct {
	words   []string // a trailing * matches any ending
	english string
}

func parseGlossaries(files fs.FS) ([]glossary, error) {
	names, err := fs.Glob(files, "languages/*.txt")
	if err != nil {
		return nil, err
	}
	var all []glossary
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		g := glossary{}
		for _, line := range contentLines(string(text)) {
			english, entries, _ := strings.Cut(line, ":")
			for run := range strings.FieldsSeq(entries) {
				run = fold(run)
				g[run[0]] = append(g[run[0]], entry{strings.Split(run, "_"), english})
			}
		}
		for _, entries := range g {
			slices.SortStableFunc(entries, func(a, b entry) int { return len(b.words) - len(a.words) })
		}
		all = append(all, g)
	}
	return all, nil
}

// Gloss puts a message in another language into English, word for word, which is enough to classify it and to find the
// purchase that it names. Quoted titles and words that it lacks stay as they are. It reports false, and changes nothing,
// if the message reads better as English.
func (c *Classifier) Gloss(message string) (string, bool) {
	// An apostrophe parts words in French and Italian, and the mark keeps its length so that offsets hold.
	parted := strings.NewReplacer("'", " ", "’", "   ").Replace(message)
	var tokens []token
	for start, end := range scan(parted) {
		word := strings.ReplaceAll(fold(parted[start:end]), "ł", "l")
		tokens = append(tokens, token{word: word, start: start, end: end})
	}
	best, bestLead := message, 0
	for _, g := range c.glossaries {
		if english, lead := g.apply(message, tokens, c.lexicon); lead > bestLead {
			best, bestLead = english, lead
		}
	}
	return best, bestLead > 0
}

// apply returns the English, and how much more of the message belongs to this language than to English.
func (g glossary) apply(message string, tokens []token, x *lexicon) (english string, lead int) {
	var out strings.Builder
	done, shared := 0, 0
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		at := slices.IndexFunc(g[t.word[0]], func(e entry) bool { return e.starts(tokens[i:]) })
		if at < 0 {
			if x.uses[t.word] > 0 && len(t.word) > 2 && unicode.IsLetter(rune(t.word[0])) {
				lead--
			}
			continue
		}
		e := g[t.word[0]][at]
		run := tokens[i : i+len(e.words)]
		for _, t := range run {
			// A short or English word could be anything, so it only chooses between languages.
			if shared++; x.uses[t.word] == 0 && len(t.word) > 2 {
				lead++
			}
		}
		out.WriteString(strings.TrimRight(message[done:t.start], "'’-") + " " + e.english)
		done, i = run[len(run)-1].end, i+len(run)-1
	}
	if lead <= 0 {
		return message, 0
	}
	return strings.Join(strings.Fields(out.String()+message[done:]), " "), lead + shared
}

func (e entry) starts(tokens []token) bool {
	return len(e.words) <= len(tokens) && slices.EqualFunc(e.words, tokens[:len(e.words)], func(word string, t token) bool {
		stem, open := strings.CutSuffix(word, "*")
		return t.word == word || open && strings.HasPrefix(t.word, stem)
	})
}
