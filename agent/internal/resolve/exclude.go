package resolve

// listGlue is what stands between the things in a list, and between a list and the word that governs it.
const listGlue = determiners + " and or for of by from on # no number one ones " + invoiceNouns

// markExcluded finds the mentions that are ruled out: "all but X", "not X", "keep X", "X is fine".
func (r *reading) markExcluded() {
	ws := r.ws
	inherited := false
	for i := range r.mentions {
		m := &r.mentions[i]
		switch {
		case i > 0 && r.adjoins(r.mentions[i-1], *m) && !ws.startsOver(r.mentions[i-1], *m):
		case i > 0 && m.from == r.mentions[i-1].from:
		default:
			newClause := ws.is(ws.back(m.from-1, determiners), "but") && ws.follows(m.to, auxiliaries)
			inherited = ws.ruledOut(m.from) && !newClause
		}
		m.excluded = inherited
	}
	praised := false
	for i := len(r.mentions) - 1; i >= 0; i-- {
		m := &r.mentions[i]
		runsOn := i+1 < len(r.mentions) && r.adjoins(*m, r.mentions[i+1]) && !ws.paused(m.to, r.mentions[i+1].from)
		praised = (runsOn && praised || ws.praiseAt(m.to)) && !ws.clauseBefore(m.from).has(negations) &&
			!ws.leads(ws.back(m.from-1, determiners+" for"), askingVerbs)
		// An invoice that is fine "except for X" is still the one meant.
		m.excluded = m.excluded || praised && (m.namesLines() || !ws.has("except but apart"))
	}
}

// adjoins reports whether only glue stands between two mentions in one sentence.
func (r *reading) adjoins(a, b mention) bool {
	for i := a.to; i <= b.from; i++ {
		if r.ws[i].pause == fullStop || i < b.from && !r.ws.is(i, listGlue) && !r.ws[i].used {
			return false
		}
	}
	return true
}

// listed reports whether two mentions are separate things in a list, not two words for one thing.
func (r *reading) listed(a, b mention) bool {
	return a.to <= b.from && r.adjoins(a, b) && r.ws[a.to:b.from].has("and or")
}

func (ws words) paused(from, to int) bool {
	for i := from; i <= to; i++ {
		if ws[i].pause != noPause {
			return true
		}
	}
	return false
}

// startsOver reports whether b is outside the reach of what governs a: "not 393, 404", "all but X from 404".
func (ws words) startsOver(a, b mention) bool {
	paused := ws.paused(a.to, b.from)
	return a.namesLines() != b.namesLines() && !b.namesLines() || paused && (ws.clauseBefore(a.from).has("not") || a.basis != b.basis) ||
		ws.follows(b.to, auxiliaries) && (paused || ws.is(a.to, "and"))
}

// ruledOut reports whether the words before i set aside what follows.
func (ws words) ruledOut(i int) bool {
	at := ws.back(i-1, determiners+" for # invoice line lines both")
	if ws.leads(at, "order") && !ws.is(at-2, "did do have i") {
		at = ws.back(at-1, determiners)
	}
	clause := ws.clauseBefore(max(at, 0))
	switch {
	case ws.at(at+1).pause != noPause:
		return false
	case ws.exception(at):
		// "Everything is fine except X" and "keep all but X" turn the exception round.
		sentence := ws[max(at-8, 0):at]
		for j := len(sentence) - 1; j > 0; j-- {
			if sentence[j].pause == fullStop || sentence.is(j, askingVerbs) {
				sentence = sentence[j:]
				break
			}
		}
		if sentence.has(askingVerbs) {
			return !sentence.has(negations)
		}
		return !sentence.has("fine ok okay good great works work plays play keep") || sentence.has(negations)
	case ws.is(at, "keep keeping leave love loved enjoy enjoyed"), ws.is(at, "like") && ws.is(at-1, "i"):
		return !clause.has(negations)
	case ws.is(at, askingVerbs):
		return ws.leads(ws.back(at-1, "a to want need"), "dont not no") && !ws.is(at-2, "why you did") && !ws.is(at-1, "no")
	}
	return ws.is(at, "not") || ws.phrase(at-1, "instead of,rather than") > 0
}

// exception reports whether the word at i ends a phrase such as "except" or "all but".
func (ws words) exception(i int) bool {
	if ws.is(i, "but") {
		// Between "all" and "but" there may be a thing, but no verb: "I like them all, but…" starts a new clause.
		at := i - 1
		for at > i-7 && (ws.at(at).used || ws.is(at, listGlue+" in it them thing else")) {
			at--
		}
		return ws.is(at, "all everything every whole entire") && (ws[i].pause == noPause || ws.is(ws.back(at-1, determiners+" for"), askingVerbs))
	}
	return ws.is(i, "except excluding besides minus without bar") || ws.phrase(i-1, "apart from,aside from,other than") > 0
}

// praiseAt reports whether the words from i say that something is all right: "are fine", "plays perfectly".
func (ws words) praiseAt(i int) bool {
	const working = "works work worked plays play played"
	at := i
	for at < i+4 && ws.follows(at, "is are was were seems seem sounds sound all both just totally perfectly really one ones "+working) {
		at++
	}
	return at > i && (ws.follows(at, "fine ok okay good great alright well") || ws.is(at-1, working+" perfectly") && (ws.at(at).pause != noPause || ws.is(at, "but though")))
}

// markCorrected rules out what the customer takes back in the same breath: "299, no wait, 288".
func (r *reading) markCorrected() {
	for i := 1; i < len(r.mentions); i++ {
		a, b := &r.mentions[i-1], r.mentions[i]
		if a.to >= b.from || b.from-a.to > 5 || b.excluded || a.namesLines() != b.namesLines() || b.basis == byKind {
			continue
		}
		if r.ws[a.to:b.from].hasPhrase("no wait,wait no,i mean,i meant,make that,or rather,no sorry,sorry no,scratch that") {
			a.excluded = true
		}
	}
}
