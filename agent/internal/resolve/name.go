package resolve

import (
	"slices"
	"strings"

	"countersign/store"
)

// name is a title, artist, album or genre in the customer's records.
type name struct {
	words  words
	titled []spot // the lines with this title
	others []spot // the lines with this artist, album or genre
	genre  bool
	charge bool // the title of a fee or a plan, which is made of ordinary words by nature
}

// maxNameWords bounds the search for a name at each word of a message.
const maxNameWords = 16

// shortForms are a name as written and as people shorten it: without "(Live)", ", Pt. 1", ", Season 2" or "The".
func shortForms(full string) []words {
	forms := []words{split(full)}
	cut := len(full)
	for _, mark := range []string{" (", " [", " - ", ", Pt", ", Part", ", Season", ", Vol", ": "} {
		if at := strings.Index(full, mark); at > 0 {
			cut = min(cut, at)
		}
	}
	short := forms[0]
	if cut < len(full) {
		short = split(full[:cut])
		forms = append(forms, short)
	}
	if len(short) > 1 && short.is(0, "the a") {
		forms = append(forms, short[1:])
	}
	return forms
}

func (r *reading) names() map[string]*name {
	names := map[string]*name{}
	known := map[string][]words{} // artists and albums repeat
	forms := func(full string) []words {
		if known[full] == nil {
			known[full] = shortForms(full)
		}
		return known[full]
	}
	note := func(form words, at spot, title bool) *name {
		key := form.key()
		if names[key] == nil {
			names[key] = &name{words: form}
		}
		list := &names[key].others
		if title {
			list = &names[key].titled
		}
		if n := len(*list); n == 0 || (*list)[n-1] != at {
			*list = append(*list, at)
		}
		return names[key]
	}
	for i, invoice := range r.Invoices {
		for j, line := range invoice.Lines {
			at := spot{i, j}
			for _, form := range forms(line.Title) {
				note(form, at, true).charge = line.Kind == store.LineFee || line.Kind == store.LinePlan
			}
			for _, form := range slices.Concat(forms(line.Artist), forms(line.Album)) {
				note(form, at, false)
			}
			for _, key := range genreKeys(line.Genre) {
				note(words{{text: key}}, at, false).genre = true
			}
			if genre := split(line.Genre); len(genre) > 1 && !IsEpisode(line) { // "the box set"
				note(words{{text: strings.TrimSuffix(genre.key(), "s")}}, at, false).genre = true
			}
		}
	}
	delete(names, "")
	return names
}

// findNames reads names that are spelt right, the longest first.
func (r *reading) findNames(names map[string]*name) {
	ws := r.ws
	// Capitals mark a title only in a message that also has words without them.
	cased := slices.ContainsFunc(ws, func(w word) bool { return !w.capital && !numeric(w.text) && len(w.text) > 1 })
	for from := 0; from < len(ws); from++ {
		for to := min(from+maxNameWords, len(ws)); to > from; to-- {
			key := ws[from:to].key()
			n := names[key]
			if n == nil && strings.HasSuffix(strings.ToLower(ws[to-1].raw), "'s") {
				n = names[strings.TrimSuffix(key, "s")]
			}
			if n == nil || ws.partOfQuote(from, to) {
				continue
			}
			if hit, firm := r.weigh(n, from, to, cased); hit {
				r.addName(n, from, to, !firm)
				from = to - 1
				break
			}
		}
	}
}

// weigh decides whether words that spell a name are meant as one. The more ordinary they are, the more it takes.
func (r *reading) weigh(n *name, from, to int, cased bool) (hit, firm bool) {
	ws := r.ws
	typed := ws[from:to]
	rare, alone := typed.rare(), len(typed) == len(ws)
	capitals := cased && ws.capitalised(from, to)
	object := ws.objectCue(from, to)
	switch {
	case typed[0].quote > 0, len(typed) > 2 && len(typed.key()) == len(typed) && !numeric(typed.key()): // initials
		return true, true
	case len(typed) == 1 && numeric(typed[0].text):
		return ws.leads(from-1, "song track called episode album"), true
	case n.genre && len(n.titled) == 0:
		return ws.follows(to, lineNouns+" ones one stuff pieces") || rare > 0 && (object || alone || len(typed) > 1 && ws.leads(from-1, determiners)), true
	case n.charge:
		return len(typed) > 1 || rare > 0, true
	case rare > 1, rare == 1 && (ws.leads(from-1, "by with") || capitals || object || alone || from == 0 && ws.follows(to, "and from by") || ws.namingCue(from, to)):
		return true, true
	case rare == 1:
		// One lower-case word with nothing to mark it may be meant in its everyday sense. Scripts without case aren't English.
		marked := len(typed) > 1 || typed[0].capital || from == 0 || ws.follows(to, auxiliaries+" "+faultVerbs) ||
			strings.ToUpper(typed[0].text) == typed[0].text
		return !ws.leads(from-1, "am im are youre is be being feel a an") && (marked || !ws.leads(from-1, "my your")), marked
	case len(typed) == 1 && ws.is(from, determiners+" i it one "+lineNouns+" "+invoiceNouns) && !capitals:
		return false, false
	case len(n.others) > 0 && (ws.leads(from-1, "by") || capitals && ws.leads(from-1, "of on from any about and")),
		len(n.titled) > 0 && (r.plainlyTitle(from, to, cased) || ws.follows(to, "by") && r.byItsArtist(n, to+1)):
		return true, true
	case capitals:
		return len(typed) > 1 || object || ws.namingCue(from, to), object || ws.namingCue(from, to)
	case ws.namingCue(from, to):
		return true, ws.leads(from-1, "called titled named") || len(n.others) > 0 && ws.leads(from-1, "the")
	}
	return object && !ws.everydayObject(from, to) || len(typed) > 3 && ws.at(to).pause != noPause && !alone || alone && r.underDiscussion(n.titled), len(typed) > 3
}

// plainlyTitle reports whether several ordinary words are a title by their capitals or their place.
func (r *reading) plainlyTitle(from, to int, cased bool) bool {
	ws := r.ws
	capitals, object := cased && ws.capitalised(from, to), ws.objectCue(from, to)
	if to-from == 2 {
		return capitals && ws[from].capital && ws[from+1].capital || object && !ws.everydayObject(from, to)
	}
	return to-from > 2 && (object || capitals)
}

// byItsArtist reports whether the word at i starts the name of a title's artist.
func (r *reading) byItsArtist(n *name, i int) bool {
	at := n.titled[0]
	return split(r.Invoices[at.invoice].Lines[at.line].Artist).at(0).text == r.ws.at(i).text
}

func (r *reading) underDiscussion(lines []spot) bool {
	return r.onFocus(lines) && Answer(r.ws.String()).Polarity == Neither
}

func (r *reading) addName(n *name, from, to int, guess bool) {
	ws := r.ws
	m := mention{from: from, to: to, basis: byTitle, lines: n.titled, guess: guess}
	collective := ws.follows(to, "songs tracks episodes album albums stuff ones") || ws.leads(from-1, "by album from")
	if len(n.titled) == 0 || len(n.others) > 0 && collective {
		m.basis, m.lines, m.count = byGroup, n.others, r.countAt(from, ws.follows(to, "one"))
	} else {
		m.count = r.countAt(from, !collective)
		m.guess = guess || len(n.others) > len(n.titled) && !ws.namingCue(from, to)
	}
	m.quotable = !m.guess && !n.genre && !n.charge
	r.add(m)
}

// rare counts the words that aren't ordinary.
func (ws words) rare() int {
	n := 0
	for _, w := range ws {
		if !ordinary(w.text) {
			n++
		}
	}
	return n
}

// capitalised reports whether the words have a capital that neither the start of a sentence nor "I" explains.
func (ws words) capitalised(from, to int) bool {
	return slices.ContainsFunc(ws[from:to], func(w word) bool {
		return w.capital && w.pause != fullStop && !is(w.text, "i im ive id ill") && (w.raw != strings.ToUpper(w.raw) || !ordinary(w.text))
	})
}

// partOfQuote reports whether the words are only part of a quotation, which then names something else.
func (ws words) partOfQuote(from, to int) bool {
	quote := ws[from].quote
	return quote != ws[to-1].quote || quote > 0 && (ws.at(from-1).quote == quote || ws.at(to).quote == quote)
}

// namingCue reports whether the words around say that this is a name: "the song X", "the X episodes", "X won't play".
func (ws words) namingCue(from, to int) bool {
	const works = "song songs track tracks episode episodes album"
	ends := ws.at(to).pause != noPause || ws.is(to, auxiliaries+" by from on and please")
	return ws.leads(from-1, "called titled named") || ws.leads(from-1, "song track episode album") && ends ||
		ws.follows(to, works) && !ws.is(to-1, "first last second third one other wrong same new my two three all this that") ||
		ws.follows(to, "skips") || ws.follows(to, "doesnt wont didnt") && ws.follows(to+1, "play download")
}

// objectCue reports whether the words stand where the thing to be refunded, or spared, would.
func (ws words) objectCue(from, to int) bool {
	before := ws.back(from-1, "the for of on me just only")
	asked := ws.leads(before, askingVerbs+" bought purchased ordered except keep back") || ws.leads(from-1, "just only but") ||
		ws.leads(from-1, "and not") && ws.at(from-2).used || ws.at(from).pause == comma && ws.at(from-1).used
	asked = asked || ws.leads(from-1, "was is buy") && ws.leads(from-2, "much i") || ws.leads(from-1, "and") && ws.at(from-2).used
	subject := ws.follows(to, "is was") && ws.follows(to+1, "broken corrupt corrupted faulty silent fine")
	return subject || asked && (ws.at(to).pause != noPause || ws.is(to, "and from on please pls by because it which twice one for in"))
}

// everydayObject catches what follows "refund" without being a title: "refund please", "refund the money".
func (ws words) everydayObject(from, to int) bool {
	return ws[from:to].has("please now today tonight yesterday again money me my it you all everything one this that time thanks rest last first soon anyway not no")
}
