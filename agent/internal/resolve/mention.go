package resolve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"countersign/agent/internal/text"
	"countersign/store"
)

// spot is a line's place among the orders.
type spot struct{ order, line int }

func (r *Records) line(at spot) store.Line { return r.orders[at.order].Lines[at.line] }

// name is a title, or an artist, album or genre, with the lines that have it.
type name struct {
	// words leave out a variant or a subtitle, which all has too.
	words, all text.Words
	spots      []spot
	group      bool // it names several things, as an artist does
	// song says that it comes from a catalogue whose titles can be any words at all.
	song, item bool
}

// mention is some words that name lines.
type mention struct {
	from, to int
	spots    []spot
	// group says that all its lines are meant, generic that it is only a kind of line, such as "the songs".
	group, generic bool
	guess          bool
	// own says that the classifier should take the words for a name, whatever they would mean otherwise.
	own bool
	// weak says that it is only a word from inside a product's name, as "glass" is.
	weak bool
	// object says that it is what a verb asks about: "refund the lamp".
	object bool
}

func (r *Records) indexNames() {
	r.names = map[string][]*name{}
	known := map[string]*name{}
	for i, order := range r.orders {
		for j, line := range order.Lines {
			for n, title := range [...]string{line.Title, line.SKU, line.Artist, line.Album, line.Genre} {
				key := string(rune('0'+n)) + title
				if known[key] == nil && title != "" {
					known[key] = r.index(title, &name{group: n > 1, song: line.Artist != "" || n == 1, item: line.Kind == store.LineItem})
				}
				if title != "" {
					known[key].spots = append(known[key].spots, spot{i, j})
				}
			}
		}
	}
}

func (r *Records) index(title string, n *name) *name {
	n.all = text.Split(title)
	n.words = n.all
	for i := 1; i < len(n.all); i++ {
		if n.all[i].Pause == text.Comma || strings.ContainsAny(title[n.all[i-1].End:n.all[i].Start], "[|") {
			n.words = n.all[:i]
			break
		}
	}
	if len(n.words) > 2 && n.words.Is(0, "the") {
		n.words = n.words[1:]
	}
	for _, w := range n.words {
		stem := text.Stem(w.Text)
		if r.names[stem] == nil {
			r.stems = append(r.stems, stem)
		}
		if names := r.names[stem]; len(names) == 0 || names[len(names)-1] != n {
			r.names[stem] = append(names, n)
		}
	}
	return n
}

// Mark flags the words that name something that the customer bought.
func (r *Records) Mark(ws text.Words) {
	s := &search{Records: r, ws: ws, used: make([]bool, len(ws))}
	for _, m := range s.titles() {
		for i := m.from; i < m.to && m.own; i++ {
			ws[i].Own = true
		}
	}
}

// fit is how well some words fit a name.
type fit struct {
	*name
	length, distinctive, misspelt int
	// head says that they include its last word, which in a product's name says what the thing is.
	head bool
}

func (f fit) full() bool { return f.length == len(f.words) }

// rank puts more words first, then a whole song title or a product's noun, then right spelling.
func (f fit) rank() int {
	rank := 4*f.length - min(f.misspelt, 1)
	if f.song && f.full() || !f.song && f.head {
		rank += 2
	}
	return rank
}

// titles finds the mentions of names, and uses up their words.
func (s *search) titles() (mentions []mention) {
	spelt := map[string][]string{} // the stems that each word may be
	for _, w := range s.ws {
		if _, done := spelt[w.Text]; !done {
			spelt[w.Text] = s.spellings(w)
		}
	}
	for i := 0; i < len(s.ws); i++ {
		var best []fit
		for _, stem := range spelt[s.ws[i].Text] {
			for _, n := range s.names[stem] {
				switch f := s.fit(i, n, spelt); {
				case !s.plausible(i, f):
				case best == nil || f.rank() > best[0].rank():
					best = []fit{f}
				case f.rank() == best[0].rank():
					best = append(best, f)
				}
			}
		}
		if best != nil {
			m := s.mention(i, best)
			s.use(m.from, m.to)
			mentions, i = append(mentions, m), m.to-1
		}
	}
	return mentions
}

// spellings are the stems in names that a word may be: its own, or else those that it is a slip for.
func (s *search) spellings(w text.Word) (stems []string) {
	own := text.Stem(w.Text)
	if s.names[own] != nil || w.Everyday || w.Concept != "" {
		return []string{own}
	}
	for _, stem := range s.stems {
		compound := len(own) > 2 && len(stem) > len(own)+2 && strings.HasSuffix(stem, own) && !s.names[stem][0].song // a bathrobe is a robe
		if compound || stem[0] == own[0] && (text.Misspelt(own, stem) || text.Misspelt(w.Text, stem+"e")) {
			stems = append(stems, stem)
		}
	}
	return stems
}

// fit matches the words from i on with a name's words, in order. It may skip some of the name's.
func (s *search) fit(i int, n *name, spelt map[string][]string) fit {
	f, firm := fit{name: n}, fit{name: n}
	for j, want := range n.words {
		w, stem := s.ws.At(i+f.length), text.Stem(want.Text)
		if !slices.Contains(spelt[w.Text], stem) || f.length > 0 && w.Pause > want.Pause {
			continue
		}
		f.length, f.head = f.length+1, j == len(n.words)-1
		if !want.Everyday {
			f.distinctive++
		}
		if text.Stem(w.Text) != stem {
			f.misspelt++
		}
		if !want.Everyday || f.head || !n.item {
			firm = f // a part of a name doesn't end with "of the"
		}
	}
	return firm
}

// plausible says whether words that fit a name are likely to be meant as that name.
func (s *search) plausible(i int, f fit) bool {
	w := s.ws[i]
	switch {
	case f.length == 0, w.Numeric() && f.length == 1:
		return false
	case !f.item:
		return f.length > 1 || f.distinctive > 0 || f.length == 1 && s.ws.Follows(i+1, "one")
	case f.distinctive > 0:
		return f.full() || !s.ws.Is(i, determiners+" of and for to in on") && (!f.song || len(w.Text) > 3 || f.length > 1)
	case f.song: // thousands of songs are named with everyday words
		return f.full() && (f.length > 1 || f.group && w.Concept == "GENRE" || s.setApart(i))
	}
	return f.head && (f.length > 1 || w.Concept == "" && (f.full() || s.ws.Before(i, 2).Has(determiners)))
}

// setApart says whether the word is marked as a name: in quotation marks, with a capital in mid-sentence, or "called" so.
func (s *search) setApart(i int) bool {
	w := s.ws[i]
	capital := unicode.IsUpper([]rune(w.Raw)[0]) && w.Pause != text.Stop && w.Raw != strings.ToUpper(w.Raw)
	return w.Quoted || capital || s.ws.Leads(i-1, "called named")
}

func (s *search) mention(i int, fits []fit) mention {
	m := mention{from: i, to: i + fits[0].length}
	// The words around it may tell variants apart: "the blue jacket".
	near := slices.Concat(s.ws.Before(m.from, 2), s.ws[m.to:min(m.to+3, len(s.ws))])
	shared := func(f fit) (n int) {
		for _, w := range near {
			if w.Text != "a" && slices.ContainsFunc(f.all, func(own text.Word) bool { return own.Text == w.Text }) {
				n++
			}
		}
		return n
	}
	most := shared(slices.MaxFunc(fits, func(a, b fit) int { return shared(a) - shared(b) }))
	fits = slices.DeleteFunc(fits, func(f fit) bool { return shared(f) < most })
	for _, f := range fits {
		m.spots = append(m.spots, f.spots...)
	}
	slices.SortFunc(m.spots, func(a, b spot) int { return cmp.Or(a.order-b.order, a.line-b.line) })
	m.spots = slices.Compact(m.spots)

	f, next := fits[0], s.ws.At(m.to)
	m.group = !slices.ContainsFunc(fits, func(f fit) bool { return !f.group })
	switch {
	case f.song && f.distinctive == 0:
		m.guess = !s.setApart(i) && !s.setApart(m.to-1) && f.length < 3 && !m.group
	case f.song:
		m.guess = !f.full() && f.distinctive < 2 || f.misspelt > 0 && f.length == 1
	default: // "the lamp shade" may not be the lamp
		partOfIt := next.Pause == text.NoPause && !next.Everyday && next.Concept == "" && most == 0
		m.guess = !f.full() && (!f.head && f.length < 2 || partOfIt) || f.misspelt > 0 && f.length == 1
	}
	m.weak = !f.song && !f.head && f.length == 1
	m.own = f.item && (!f.song || !m.guess) && s.ws[i].Concept != "GENRE"
	return m
}

// IsEpisode says whether a line is an episode of a series, and not a song.
func IsEpisode(line store.Line) bool {
	genre := strings.ToLower(line.Genre)
	return line.Artist != "" && (strings.Contains(line.Album, "Season") || strings.Contains(genre, "tv") ||
		slices.Contains([]string{"drama", "comedy", "science fiction", "sci fi & fantasy"}, genre))
}

// kindsOfLine are the nouns that name lines by what they are.
var kindsOfLine = []struct {
	nouns string
	is    func(store.Line) bool
}{
	{"episode episodes video videos tv_shows tv", IsEpisode},
	{"song songs track tracks tune tunes", func(l store.Line) bool { return l.Artist != "" && !IsEpisode(l) }},
	{"SHIPFEE", func(l store.Line) bool { return l.Kind == store.LineShipping }},
	{"subscription_fee subscription membership renewal", func(l store.Line) bool { return l.Kind == store.LinePlan }},
	{"FEE", func(l store.Line) bool { return l.Kind == store.LineFee }},
}

// kinds finds mentions such as "the episodes" and "the fee".
func (s *search) kinds() (mentions []mention) {
	for _, kind := range kindsOfLine {
		var spots []spot
		for i, order := range s.orders {
			for j, line := range order.Lines {
				if kind.is(line) {
					spots = append(spots, spot{i, j})
				}
			}
		}
		for i := 0; i < len(s.ws) && spots != nil; i++ {
			if n := s.ws.Match(i, kind.nouns); n > 0 && s.free(i, i+n) {
				s.use(i, i+n)
				mentions = append(mentions, mention{from: i, to: i + n, spots: spots, generic: true})
			}
		}
	}
	return mentions
}

// sorted puts mentions in order, and joins neighbours that name the same thing: "the Marlowe songs", "Juniper by Marlowe".
func (s *search) sorted(mentions []mention) (joined []mention) {
	slices.SortFunc(mentions, func(a, b mention) int { return a.from - b.from })
	for _, m := range mentions {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			both := slices.DeleteFunc(slices.Clone(last.spots), func(at spot) bool { return !slices.Contains(m.spots, at) })
			beside := m.from == last.to && s.ws[m.from].Pause == text.NoPause || m.from == last.to+1 && s.ws.Is(last.to, "by from called of")
			if beside && len(both) > 0 {
				last.to, last.spots, last.guess = m.to, both, (last.guess || last.generic) && (m.guess || m.generic) && last.guess != m.guess
				last.group, last.generic = last.group && m.group, last.generic && m.generic
				continue
			}
		}
		joined = append(joined, m)
	}
	return joined
}
