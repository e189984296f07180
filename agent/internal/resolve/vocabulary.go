package resolve

import (
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// Word lists, for is.
const (
	determiners  = "the a an my that this those these our your"
	negations    = "not no never none nothing neither nor dont doesnt didnt isnt arent wasnt werent wont cant cannot hardly"
	invoiceNouns = "invoice invoices inv order orders purchase purchases receipt receipts bill bills transaction transactions payment payments charge charges"
	songNouns    = "song songs track tracks tune tunes music"
	episodeNouns = "episode episodes video videos shows tv"
	feeNouns     = "fee fees penalty surcharge"
	planNouns    = "subscription subscriptions membership renewal plan"
	itemNouns    = "item items line lines"
	lineNouns    = songNouns + " " + episodeNouns + " " + feeNouns + " " + planNouns + " " + itemNouns
	timeUnits    = "second seconds minute minutes min mins hour hours h day days week weeks month months year years time times x am pm"
	askingVerbs  = "refund refunded return cancel reimburse waive"
	buyingVerbs  = "bought buy purchased ordered paid charged billed got downloaded"
	faultVerbs   = "cuts freezes froze crashes stutters buffers glitches crackles sucks"
	auxiliaries  = "is are was were does do did doesnt dont didnt isnt arent wasnt wont will has have keeps never"
)

// everyday is what people write to a shop without meaning a title. Thousands of songs are named with these words.
const everyday = determiners + " " + negations + " " + invoiceNouns + " " + lineNouns + " " + timeUnits + " " + askingVerbs + " " + buyingVerbs + " " + auxiliaries + `
i im ive id ill me mine myself you youre youve youll yours we us he she him his her it its they them their there theres here
who whom whose what whats when where why how which thats lets am be been being had can could would should shall may might must
and or but if so as at by for from in into of off on onto out over to up down with without about after again ago all almost
already also always another any anybody anyone anything anyway anymore around away back because before behind between both
during each either else enough even ever every everybody everyone everything except far few instead just least less like
little lot many maybe more most much near next nobody now often once only other others own per perhaps please pls quite rather
really same since some somebody someone something sometimes somewhere soon still such than then though through too twice under
until upon very well while yet yes yeah yep ok okay sure nope hi hello hey bye goodbye thanks thank sorry dear oh
one ones two three four five six seven eight nine ten first third last latest previous recent half whole entire full part rest
today tonight tomorrow yesterday morning evening night afternoon weekend monday tuesday wednesday thursday friday saturday sunday
january february march april june july august september october november december
account address agent album amount answer app artist assistance balance bank card case cash cent chance choice claim code company
complaint contact copy cost credit customer date deal detail difference discount dispute dollar download email end error
family father fault file fix friend fun genre gift help history home house human idea information issue job kid kind life link list
mail man manager matter message mind mistake moment money mother name news number option password people person phone place point
policy price problem product quality question reason record report request review sale service shop show sound state statement
status store story stuff support system team thing title total trouble trial truth type version way wife word work world
accept add agree allow apply arrive ask assist believe break bring broke broken call came care change check choose close come
confirm connect decide delete deserve disappear done double drive expect explain fail feel find finish follow forget forgot found
gave get give given go goes going gone guess happen hate hear heard hold hope hurry keep kept knew know leave left let listen
live load lock look lose lost love made make mean meant meet miss move need open pay pick play promise put raise reach read receive
recommend remember remove reply run said save say see seem seen send sent set skip speak spend spent stand start stay stop suggest switch
take taken talk tell think thought told took transfer try tried turn understand update upgrade downgrade use wait walk want
wanna gonna watch went wish wonder worry write
altogether apart aside average besides excluding breakdown category cheapest distinct expensive favorite favourite overall priciest separate unique
able angry awful bad best better big cheap clear cold crazy different duplicate early easy extra fair fast fine free glad good great happy
hard high hot important impossible late long low mad new nice old pending possible premium plus quick ready real right sad serious short
sick simple slow small strange stupid terrible tired true unhappy upset urgent useless weird worse worst wrong`

var everydayWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for text := range strings.FieldsSeq(everyday) {
		set[text] = true
	}
	return set
})

// ordinary reports whether a word says nothing about which title is meant.
func ordinary(text string) bool {
	set := everydayWords()
	if set[text] || len(text) == 1 || numeric(text) {
		return true
	}
	for _, ending := range []string{"s", "ed", "ing", "ly"} {
		if stem, ok := strings.CutSuffix(text, ending); ok && len(stem) > 2 && (set[stem] || set[stem+"e"] || set[stem[:len(stem)-1]] && stem[len(stem)-1] == stem[len(stem)-2]) {
			return true
		}
	}
	return false
}

// misspelt reports whether typed is a slip of the fingers for meant: one wrong letter, two swapped, or in a long
// word two wrong.
func misspelt(typed, meant string) bool {
	allowed := 1 + min(len(meant)/8, 1)
	if len(typed) < 3 || len(meant) < 4 || max(len(typed)-len(meant), len(meant)-len(typed)) > allowed || ordinary(typed) {
		return false
	}
	for i := 0; len(typed) == len(meant) && i+1 < len(typed); i++ {
		if typed[i] != meant[i] {
			if typed[i] == meant[i+1] && typed[i+1] == meant[i] && typed[i+2:] == meant[i+2:] {
				return true
			}
			break
		}
	}
	return levenshtein.ComputeDistance(typed, meant) <= allowed
}

// respell mends slips in the few words on which the reading of a message turns.
func (ws words) respell() words {
	for i, w := range ws {
		if len(w.text) < 4 || ordinary(w.text) {
			continue
		}
		for meant := range strings.FieldsSeq("invoice order purchase receipt refund episodes episode subscription yesterday everything except latest") {
			if meant[0] == w.text[0] && len(w.text) >= len(meant)-1 && !is(w.text, "older refuse excerpt exempt recipe") && misspelt(w.text, meant) {
				ws[i].text = meant
				break
			}
		}
	}
	return ws
}
