package dialog

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/store"
)

// answeredExactly handles a message that is only a key, a number, yes or no. No reader is needed for that.
func (d *dialog) answeredExactly() bool {
	q := d.before.Pending
	if q == nil || q.About != store.AboutIntent && d.intent(q.Task.Intent) == nil {
		d.before.Pending = nil
		return false
	}
	t := new(q.Task)
	answer, only := d.words.YesOrNo()
	switch keys := d.keys(q); {
	case q.About == store.AboutUnits && len(d.words) == 1 && d.takeUnits(q, t, d.words):
		d.advance(t)
	case keys != nil && q.About != store.AboutUnits:
		d.choose(q, t, keys)
	case only && answer == text.No:
		d.decline(q, t)
	case only && answer == text.Yes && q.About == store.AboutConfirm:
		d.consent(t)
	case only && answer == text.Yes && len(q.Options) == 1 && q.About != store.AboutUnits:
		d.choose(q, t, q.Options)
	default:
		return false
	}
	d.trace("the answer to the question about %s", q.About)
	return true
}

// keys reads a message such as "2", "1, 3", "the second one" or "all of them" as options. Only lines can take several.
func (d *dialog) keys(q *question) (picked []option) {
	const padding = "the and & # number no option one ones please pls just only of them those these it THANKS YES FILLER items lot"
	ws, several := d.words, q.About == store.AboutLines
	for i, w := range ws {
		numbers := strings.Split(w.Text, ",")
		switch from, to, isRange := strings.Cut(w.Text, "-"); {
		case several && ws.Is(i, "all both everything whole"):
			picked = q.Options
			continue
		case w.Ordinal() > 0:
			numbers = []string{strconv.Itoa(w.Ordinal())}
		case isRange:
			first, last := slices.IndexFunc(q.Options, hasKey(from)), slices.IndexFunc(q.Options, hasKey(to))
			if first < 0 || last < first {
				return nil
			}
			picked = append(picked, q.Options[first:last+1]...)
			continue
		case ws.Is(i, "of") && ws.At(i-1).Numeric(): // "2 of them" is a count
			return nil
		case ws.Is(i, padding), several && ws.Is(i, "INVOICE thing") && picked != nil:
			continue
		}
		for _, key := range numbers {
			at := slices.IndexFunc(q.Options, hasKey(key))
			if at < 0 {
				return nil
			}
			picked = append(picked, q.Options[at])
		}
	}
	if len(picked) > 1 && !several {
		return nil
	}
	return picked
}

func hasKey(key string) func(option) bool {
	return func(o option) bool { return o.Key == key && key != "" }
}

// choose goes on with the options that the customer picked.
func (d *dialog) choose(q *question, t *task, picked []option) {
	switch o := picked[0]; {
	case o.Answer != "":
		d.quote(o.Answer)
	case o.Row != "" && d.intent(o.Row).kind == "handoff":
		d.consent(&task{Intent: o.Row, Said: t.Said, Text: t.Said})
	case o.Row != "" && o.Row == t.Refused:
		t.Intent, t.Unsure = o.Row, false
		if !d.correct(t) {
			d.confirm(t)
		}
	case q.About == store.AboutIntent && (t.Intent == "" || !d.intent(o.Row).Writes): // its words can be read now that their meaning is known
		chosen := d.task(o.Row, t.Said, d.split(t.Said))
		chosen.Faulty, chosen.Unsure = t.Faulty, chosen.words.SomeoneElses() // the choice says what is wanted, and not for whom
		d.start(chosen)
	case q.About == store.AboutIntent:
		d.become(t, o.Row)
	case q.About == store.AboutOrder:
		// The items on the option were found from the message, and choosing their order doesn't vouch for them.
		t.Picks, t.Either, t.Guess = []resolve.Pick{o.Pick}, false, o.Pick.Lines != nil && !o.Pick.Open
		d.advance(t)
	case q.About == store.AboutLines:
		d.chooseLines(t, picked)
		d.advance(t)
	default:
		t.Plan, t.Unsure = o.Plan, false
		d.advance(t)
	}
}

func (d *dialog) consent(t *task) {
	t.Unsure, t.Guess, t.Confidence = false, false, 1
	d.advance(t)
}

// decline hears a no. After a confirmation it offers the lists, since only a detail may have been wrong.
func (d *dialog) decline(q *question, t *task) {
	final := d.words.Has("THANKS never_mind nevermind forget leave stop")
	switch {
	case q.Guessing && !final:
		d.unanswered(t, "Sorry that I missed it. You can put it another way.")
	case q.About == store.AboutConfirm && !final && (d.rethink(t) || d.correct(t)):
	case q.About == store.AboutOrder && t.Either && !final:
		t.Picks, t.Either = nil, false
		d.advance(t)
	default:
		d.say("All right, I'll leave that. Tell me if there is anything else I can do.")
	}
}

// rethink asks what was meant, if what the customer turned down was a guess at that. It reports whether it asked.
func (d *dialog) rethink(t *task) bool {
	if !t.Unsure || len(t.Picks) == 0 && t.Others == nil {
		return false
	}
	var options []option
	if len(t.Picks) > 0 {
		again := d.intentOption(t.Intent)
		again.Text += ", but not that one"
		options = append(options, again)
		for _, remedy := range []*intent{&refund, &replacement} {
			if remedy.Name != t.Intent && d.ships() {
				options = append(options, d.intentOption(remedy.Name))
			}
		}
	}
	options = merged(options, t.Others)
	t.Refused, t.Intent, t.Others = t.Intent, "", nil
	d.askMeaning(t, options, "All right, I haven't asked for that. Would you like one of these? Otherwise just say never mind.")
	return true
}

// answeredInWords takes what the message says in answer to the pending question, and returns its other requests.
func (d *dialog) answeredInWords(requests []read.Reading) []read.Reading {
	q := d.before.Pending
	if q == nil {
		return requests
	}
	t := new(q.Task)
	d.hear(t, d.words)
	// others are the requests that are plainly about something else.
	others := slices.DeleteFunc(slices.Clone(requests), func(r read.Reading) bool { return !d.changesSubject(q, r) })
	if len(others) > 0 && len(others) < len(requests) {
		at := slices.IndexFunc(requests, func(r read.Reading) bool { return !d.changesSubject(q, r) })
		d.hear(t, requests[at].Words)
	}
	best := requests[0].Guesses[0]
	switch {
	case requests[0].Understood && best.Role == read.Retraction && !t.match.Named:
		d.say("All right, I'll leave that. Tell me if there is anything else I can do.")
		return requests[1:]
	case q.About == store.AboutIntent:
		return d.chooseInWords(q, t, requests)
	case len(others) < len(requests) && d.take(q, t, requests[0]):
		d.trace("the answer to the question about %s", q.About)
		return others
	case len(others) > 0, requests[0].Understood && best.Name == t.Intent && t.match.Named:
		d.carry(q, requests[0])
		return requests
	case q.Repeated || q.About == store.AboutConfirm && t.Intent == "handoff" || best.Name == "thanks":
		return requests
	}
	d.note(d.intent(t.Intent).reported())
	d.next.Pending, d.closing = q, "Sorry, I didn't catch that. "+q.Wording
	q.Repeated = true
	return nil
}

// changesSubject says whether a request is for something other than what the question is about.
func (d *dialog) changesSubject(q *question, r read.Reading) bool {
	best, in := r.Guesses[0], d.intent(q.Task.Intent)
	switch {
	case in == nil || !r.Understood || best.Name == in.Name || best.Role == read.Aside || best.Role == read.Retraction:
		return false
	case in.Name == "handoff": // whatever a person is wanted for, a person is wanted
		answer, _ := r.Words.YesOrNo()
		return q.About == store.AboutConfirm && answer != text.Yes
	case best.Role == read.Reason, q.About == store.AboutText && d.address != "":
		return false
	case best.Writes:
		return r.Sure && r.Words.Has(text.Asking+" HUMAN SOMEONE") && !slices.Contains(in.Covers, best.Name)
	}
	// "Order 404" and "Premium" read as look-ups, but after a question they are its answer.
	return r.Words.Question() || r.Words.Has("SHOW RECOMMEND tell") && r.Sure
}

// carry keeps what is known when the customer turns from a question to another request.
func (d *dialog) carry(q *question, r read.Reading) {
	t := q.Task
	switch {
	case r.Guesses[0].Writes && len(t.Picks) == 1: // "no, replace it"
		d.focus(t.Picks[0])
	case !r.Guesses[0].Writes && q.About != store.AboutConfirm && !q.Repeated: // people look things up to find the answer
		d.interrupted = &t
	}
}

// chooseInWords follows an answer such as "a replacement please", which says what is wanted but not what for.
func (d *dialog) chooseInWords(q *question, t *task, requests []read.Reading) []read.Reading {
	r := requests[0]
	for _, guess := range r.Guesses {
		if guess.P < likely || r.Understood && !r.Guesses[0].Writes && r.Guesses[0].Role != read.Aside {
			break // a question is answered from its own words
		}
		at := slices.IndexFunc(q.Options, func(o option) bool { return o.Row == guess.Name || o.Answer == guess.Name })
		if at < 0 || r.Understood && guess != r.Guesses[0] && r.Guesses[0].Role != read.Aside {
			continue
		} else if t.match.Named && guess.Role != read.Topic && q.Options[at].Row != "handoff" {
			d.takePurchase(t, true)
			t.Intent = guess.Name
		}
		t.Unsure = t.Unsure || r.Hedged
		if q.Options[at].Row == "replacement" {
			takeWish(d, t, false)
		}
		d.choose(q, t, q.Options[at:at+1])
		return requests[1:]
	}
	if len(t.Picks) == 1 {
		d.focus(t.Picks[0])
	}
	return requests
}

// take fills the slot that was asked about from the task's words, and goes on. It reports whether they gave anything.
func (d *dialog) take(q *question, t *task, r read.Reading) bool {
	answer, _ := t.words.YesOrNo()
	before := *t
	before.Picks = slices.Clone(t.Picks)
	counted := q.About == store.AboutUnits && d.takeUnits(q, t, t.words)
	took := counted
	for _, s := range d.intent(t.Intent).slots {
		asked := slices.Contains(s.about, q.About)
		if s.take != nil && !counted && (asked || q.About == store.AboutConfirm) {
			took = s.take(d, t, asked) || took
		}
	}
	if q.About != store.AboutConfirm {
		if took {
			d.advance(t)
		}
		return took
	}
	agrees := answer == text.Yes || answer == text.Neither && r.Sure && r.Guesses[0].Name == t.Intent
	unchanged := before.Amount == t.Amount && before.Plan == t.Plan && before.Text == t.Text && (samePicks(before.Picks, t.Picks) || narrows(before, t))
	switch qualified := r.Hedged || t.words.Has("but only just except") && !took; {
	case agrees && unchanged && !qualified:
		d.consent(&before)
	case took && !unchanged:
		t.Unsure = r.Hedged && answer != text.No
		d.advance(t)
	case answer != text.Neither:
		d.decline(q, &before)
	default:
		return false
	}
	return true
}

func samePicks(a, b []resolve.Pick) bool {
	return slices.EqualFunc(a, b, func(a, b resolve.Pick) bool {
		return a.Invoice == b.Invoice && slices.Equal(a.Lines, b.Lines) && maps.Equal(a.Units, b.Units)
	})
}

// narrows says whether what was proposed is just a more exact form of what the answer names: "yes, the mug".
func narrows(proposed task, t *task) bool {
	return len(proposed.Picks) == 1 && !t.match.Whole && slices.ContainsFunc(t.match.Picks, func(p resolve.Pick) bool {
		exact := proposed.Picks[0]
		counted := slices.ContainsFunc(slices.Collect(maps.Values(p.Units)), func(n int) bool { return n > 0 })
		return p.Invoice == exact.Invoice && !counted && (!t.match.Items && !p.Open || slices.Equal(p.Lines, exact.Lines))
	})
}
