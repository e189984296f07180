package plan

import (
	"cmp"
	"fmt"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/store"
)

const (
	tipWords   cue = "recommend*, suggest*, recs, ideas, should i, would i, might i, i might, discover, looking for, anything by, mood"
	mediaWords cue = "music, song*, track*, tunes, album*, artist*, band*, episode*, tv, series, listen*, hear, watch, something, " +
		"anything, recommend some, suggest some, i own, my library"
)

func (d *dialog) recommend(intent understand.Intent) {
	text := intent.Text
	genre, named := resolve.Genre(text, d.genres())
	if !named && says(withoutTitles(text), "watch, binge, tv, series, episode*") {
		genre, named = resolve.Genre("tv shows", d.genres())
	}
	limit, _ := resolve.Count(text)
	again, match := d.before.Topic == classify.Recommend && !named, d.find(text)
	switch {
	case !again && text == withoutTitles(text) && !seeksMusic(intent, named) && !d.namesOwn(text):
		d.decline()
		return
	case named:
	case again && says(text, "why"):
		genre, limit = d.before.Genre, d.before.Shown
	case again && says(text, moreWords) && !says(text, "genre"):
		// The ranking is fixed, so "more" is a longer list.
		genre, limit = d.before.Genre, max(limit, d.before.Shown+3)
	case len(match.Picks) > 0 && !match.Guess && (says(text, "like*, similar, by, more, else, fan, love*, into") || match.Implied):
		lines, _ := d.lines(match.Picks[0])
		genre = lines[0].Genre
	case resolve.RefusedGenre(text, d.genres()) != "":
		genre = d.favouriteGenreBut(resolve.RefusedGenre(text, d.genres()))
	case resolve.AskedName(text) != "":
		d.say("I don't have that as a genre, and I can't search the catalogue by name, so I've gone by what you've bought.")
	}
	result := d.tell(tools.Recommend, tools.Args{Genre: genre, Limit: limit})
	d.next.Genre, d.next.Shown = genre, strings.Count(result.Text, "\n")
}

// seeksMusic tells a wish for something from this shop from a request for any other sort of tip, or a question of trivia.
func seeksMusic(intent understand.Intent, namesGenre bool) bool {
	text := intent.Text
	switch {
	case opensWith(text, "who, when, how"):
		return says(text, tipWords+", how about") && !intent.Unfamiliar
	case intent.Unfamiliar:
		return (namesGenre || says(text, mediaWords)) && says(text, tipWords+", "+wishWords+", new, to listen, to watch")
	}
	return namesGenre || says(text, tipWords+", "+mediaWords+", what else, popular, surprise, do you have, do you sell, s new, whats new")
}

func (d *dialog) favouriteGenreBut(refused string) string {
	var names []string
	for _, g := range d.groups("", wholes(d.invoices), facets[0]) {
		names = append(names, g.name)
	}
	return cmp.Or(keep(append(names, d.genres()...), func(name string) bool { return name != refused })...)
}

func (d *dialog) aboutAccount(intent understand.Intent) {
	a, text := d.account, intent.Text
	plan, namesPlan := resolve.Plan(text, d.offer.Plans, a.CurrentPlan.ID)
	rep := "Your account is looked after by " + word.Rep(a) + "."
	ofRep := says(text, "rep, reps, representative, manager, agent, contact, look after, looks after, assigned, handles") || d.namesRep(text)
	ofContact := says(text, "email, e mail, phone, number, address") && !says(text, "customer number, account number")
	compares := len(keep(d.offer.Plans, func(p store.Plan) bool { return says(text, cue(p.ID)) })) > 1
	answered := false
	for _, part := range []struct {
		asked  bool
		answer string
	}{
		{namesPlan && plan.ID != a.CurrentPlan.ID, word.Price(plan)},
		{says(text, "plan, plans, subscription*, tier*, membership, subscribed, month, monthly, next payment, next bill") || namesPlan, word.Plan(a)},
		{compares || says(text, "plans, tiers, options, offer, cheaper, upgrade, cancel") && d.offer.Plans != nil, d.planList()},
		{says(text, "credit*, balance"), word.Credit(a)},
		{ofRep, rep},
		{ofRep && ofContact, "I don't have their contact details, but I can pass them this conversation if you ask."},
		{says(text, "since, how long, join*, signed up, sign up, did i open, creat*, become") && !a.Since.IsZero(),
			"You have been a customer since " + word.Date(a.Since) + "."},
		{says(text, "currency"), "You are billed in " + string(a.Currency) + "."},
		{says(text, "payment method, card"), "I can't see your payment details from here."},
		{says(text, "owe, outstanding, unpaid"), "I can't see anything owing on your account."},
		{says(text, "dispute*, chargeback*"), word.Disputes(a)},
		{!ofRep && says(text, "email, e mail, details") && a.Details.Email != "", "Your email address is " + a.Details.Email + "."},
		{!ofRep && ofContact && !says(text, "email, e mail"), "I can't see a phone number or a street address from here."},
		{says(text, "my name, what name, who am i, country, live, details, id, customer number, account number") ||
			ofContact && says(text, "address") && !says(text, "email, e mail"),
			fmt.Sprintf("This is the account of %s, customer %s, in %s.", a.Details.Name, a.ID, cmp.Or(a.Details.Country, "a country that I can't see"))},
	} {
		if part.asked {
			d.say("%s", part.answer)
			answered = true
		}
	}
	if d.next.Plan = plan.ID; !answered && !says(text, "account*, profile, me") {
		d.decline()
	} else if !answered {
		d.say("This is the account of %s, with %s. %s %s %s", a.Details.Name, word.Count(len(d.invoices), "invoice"), word.Plan(a), word.Credit(a), rep)
	}
}

func (d *dialog) planList() string {
	var plans []string
	for _, plan := range d.offer.Plans {
		plans = append(plans, fmt.Sprintf("%s (%s a month)", plan.Name, plan.Currency.Format(plan.Monthly)))
	}
	return "Our plans are " + word.Join(plans, "and") + "."
}
