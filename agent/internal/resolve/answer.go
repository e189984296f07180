package resolve

import "strings"

// Polarity is which way a reply to a question goes.
type Polarity int

// A reply that hedges, asks back or changes the subject is Neither.
const (
	Neither Polarity = iota
	Yes
	No
)

// Reply is a short answer to a question.
type Reply struct {
	Polarity Polarity
	// More says that the reply goes on ("yes but only So Cruel", "no, the other one"), so it is no plain consent.
	More bool
}

const (
	yesPhrases = "no problem,no worries,why not,go ahead,go for it,go on,please do,do it,do that,do so,of course,sounds good,sounds right," +
		"thats right,thats it,thats the one,that one,that works,all right,i do,i am,i confirm,yes,yeah,yea,yep,yup,ye,ya,yah,yeh,ys,yse,y,aye," +
		"sure,ok,okay,k,kk,alright,correct,right,exactly,absolutely,definitely,certainly,indeed,confirm,confirmed,proceed,agreed,affirmative," +
		"fine,perfect,great,si,oui,ja,sim,ano,tak,da,igen,kylla,evet,да,так,ναι"
	noPhrases = "never mind,no way,forget it,forget that,forget about it,leave it,skip it,cancel that,cancel it,scratch that,changed my mind," +
		"dont do it,dont do that,do not do it,dont bother,do not,not now,not yet,not really,not that one,not that,not right,not correct,not it,not ok," +
		"rather not,better not,of course not,absolutely not,definitely not,certainly not,im good,im fine,im ok,all good," +
		"nevermind,nvm,no,nope,nah,naw,n,dont,cancel,stop,wrong,incorrect,negative,neither,non,nein,nao,nee,nej,nei,nie,ne,nem,ei,hayir,нет,ні,οχι"
	doubtPhrases = "not sure,dont know,do not know,no idea,dunno,idk,maybe,perhaps,unsure,hold on,hang on"
	fillers      = "please pls plz thanks thank thx ty you cheers oh um uh hmm well actually then just that thats it its is would be i id think so " +
		"guess lets now thing very much and for good"
)

// Answer reads a short reply to a yes-or-no question.
func Answer(text string) Reply {
	ws := split(strings.NewReplacer("👍", " yes ", "👎", " no ").Replace(text))
	for i, w := range ws {
		if squeezed := squeeze(w.text); is(squeezed, "yes yeah yep no nope nah ok sure") {
			ws[i].text = squeezed
		}
	}
	var reply Reply
	for i := 0; i < len(ws); {
		yes, no := ws.phrase(i, yesPhrases), ws.phrase(i, noPhrases)
		switch {
		case ws.phrase(i, doubtPhrases) > 0, ws.phrase(i, "i do not") > 0 && ws.is(i+3, "know"):
			return Reply{More: true}
		case ws.phrase(i, "i do not,i am not") > 0:
			i++
		case no > 0 && no >= yes:
			// A refusal overrides an earlier yes ("yeah, no"), which is the safe way round.
			reply.Polarity, i = No, i+no
		case yes > 0 && reply.Polarity == No && !ws.is(i, "ok okay fine alright"):
			return Reply{More: true}
		case yes > 0:
			reply.Polarity, i = max(reply.Polarity, Yes), i+yes
		case ws.is(i, fillers):
			i++
		default:
			reply.More = true
			return reply
		}
	}
	if reply.Polarity == Neither && len(ws) == 1 && ws.is(0, "please pls") {
		reply.Polarity = Yes
	}
	if reply.Polarity == Yes && strings.Contains(text, "?") {
		reply.More = true
	}
	return reply
}

// squeeze turns "yesss" into "yes".
func squeeze(text string) string {
	var last rune
	return strings.Map(func(r rune) rune {
		if r == last {
			return -1
		}
		last = r
		return r
	}, text)
}

// Urgent reports whether the customer says that the matter can't wait, or describes one that can't.
func Urgent(text string) bool {
	const pressing = "urgent,urgently,asap,emergency,immediately,right now,right away,at once,straight away,as soon as possible,critical," +
		"hurry,cannot wait,cant wait,time sensitive,fraud,fraudulent,stolen,hacked,unauthorized,unauthorised,compromised"
	ws := split(text)
	for i, w := range ws {
		said := ws.phrase(i, pressing) > 0 || misspelt(w.text, "urgent") || misspelt(w.text, "immediately")
		if said && !ws.leads(ws.back(i-1, "a an that very so really too in any need to"), negations+" non") {
			return true
		}
	}
	return false
}

// RequestID finds the id of a request, written as "H-12", "h12" or "request 12", and returns it as "H-12".
func RequestID(text string) (string, bool) {
	ws := split(text)
	ws.sums("")
	for i := range ws {
		if number, ok := ws.requestNumber(i); ok {
			return "H-" + number, true
		}
	}
	return "", false
}

func (ws words) requestNumber(i int) (string, bool) {
	if number, ok := strings.CutPrefix(ws[i].text, "h"); ok && digits(number) {
		return number, true
	}
	label := ws.back(i-1, "# number no id")
	named := ws.is(i-1, "h") && !numeric(ws.at(i-2).text) ||
		ws.leads(label, "request hold case") && !ws.leads(label-1, "i to") && !ws.follows(i+1, timeUnits+" "+lineNouns+" refunds credit")
	return ws[i].text, named && digits(ws[i].text) && !ws[i].used
}
