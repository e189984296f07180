package replycheck

import (
	"regexp"
	"strings"

	"countersign/store"
)

// shorthand spells out the patterns' capitals. A tilde stands for up to six other words.
var shorthand = strings.NewReplacer(
	" ~ ", `(?: \S+){0,6}? `,
	"PERSON", `(?:colleagues?|team|humans?|person|someone|somebody|agent|rep|representative|specialist|manager|supervisor|reviewer|staff|support|department|lead)`,
	"MONEY", `(?:money|funds|amounts?|payments?|refunds?|cash|[$€£¥]\S+|\d+[.,]\d\d|dollars)`,
	"REQUEST", `(?:(?:request|refund|credit|waiver|upgrade|change|claim|cancellation|replacement)s?)`,
	"WILL", `(?:will|shall|going to|should|let me|about to)(?: now| also| then| soon| just| definitely| shortly| go ahead and)?`,
	"BEEN", `(?:is|are|was|were|been|be|being)(?: now| already| just| successfully| all| both| fully| not| yet)*`,
)

// stage is how far a claim says that a request has got.
type stage int

const (
	carriedOut stage = iota
	approved         // or sure to be carried out
	raised
	waiting
	refused
	lapsed
	finished   // a bare "Done."
	withPerson // held for review, or handed off
	handedOff
)

// wording is a way of claiming something. Where it has a group, that is the word which a negation must govern.
type wording struct {
	stage   stage
	kind    store.Kind // empty if the words around must say
	pattern func() *regexp.Regexp
}

func says(alternatives ...string) func() *regexp.Regexp {
	return pattern(`(?:^|\s|\b)(?:` + strings.Join(alternatives, "|") + `)\b`)
}

// wordings are tried in order, and the first to match a word decides what it claims.
var wordings = []wording{
	{withPerson, "", says(
		`(asked|sent|passed|forwarded|escalated|referred|handed|flagged|submitted) ~ PERSON ~ (?:review|approve|approval|decide)`,
		`(passed|forwarded|escalated|referred|handed|sent) ~ REQUEST ~ (?:to|with) ~ PERSON`, `REQUEST ~ BEEN (passed|forwarded|escalated|referred|handed|sent) ~ PERSON`,
		`(sent|passed|forwarded) ~ for (?:review|approval)`, `PERSON ~ (?:will|is|are) (?:\S+ )?(review|reviewing|look|looking|check|checking|decide)`,
		`(?:is|are) (?:now |still )?(with) (?:a|our|my|the) (?:\S+ )?PERSON`,
	)},
	{handedOff, "", says(
		`(escalated|escalating)`, `WILL (escalate)`, `(handed|handing|passed|passing) (?:\S+ ){0,2}(?:over|on|along|off|to)`, `(put|putting) you through`,
		`(passed|forwarded|forwarding|transferred|transferring|connected|connecting|referred|sent|notified|alerted|informed|contacted|told|asked|assigned|flagged) ~ PERSON`,
		`WILL (pass|forward|transfer|connect|hand|ask|notify|get|have) ~ PERSON`, `(?:transferring|connecting) you`, `PERSON ~ BEEN (notified|alerted|informed|told|asked)`,
		`(?:will|going to) (?:\S+ )?(contact|call|email|reach out|get back|be in touch|get in touch|follow up)`, `will (hear) (?:back )?from`,
		`(opened|created|raised|logged|filed) ~ (?:ticket|case)`,
	)},
	{approved, store.Refund, says(
		`WILL (?:be |get )?(refund|refunded|reimburse|reimbursed)`, `(refunding|reimbursing)`, `(?:i|we) (?:can )?(refund|reimburse)`, `WILL (get|receive|see|have) ~ (?:refund|back)`, `are (getting) ~ (?:refund|back)`,
		`MONEY ~ WILL (?:be )?(go back|come back|returned|back)`,
	)},
	{approved, store.Credit, says(`WILL (?:be )?(credit|credited)`, `(crediting)`, `WILL (get|receive|see|have|add|apply|give) ~ credit`)},
	{approved, store.FeeWaiver, says(`WILL (?:be )?(waive|waived)`, `(waiving)`, `WILL (remove|cancel|drop) ~ fee`)},
	{approved, store.PlanChange, says(`WILL (?:be )?(upgrade|upgraded|downgrade|downgraded)`, `am (upgrading|downgrading|switching|moving)`, `WILL (change|switch|move|cancel) ~ (?:plan|subscription|you to)`)},
	{approved, store.Cancellation, says(`WILL (cancel) ~ order`, `order ~ WILL be (cancell?ed)`, `am (cancell?ing)`)},
	{approved, store.AddressChange, says(`WILL (change|update|correct) ~ address`, `WILL (?:be )?(go|ship|shipped|sent|delivered) to ~ new address`)},
	{approved, store.Replacement, says(`WILL (?:be )?(replace|replaced)`, `WILL (send|ship|get|receive) ~ (?:replacement|new one)`, `(sending) ~ (?:replacement|new one)`)},
	{approved, "", says(
		`(approved|authori[sz]ed|granted|accepted|signed off|green light)`, `WILL (approve)`, `(?:REQUEST|MONEY) ~ BEEN (confirmed|agreed|guaranteed)`,
		`WILL (?:be )?(process|processed|issue|issued|paid|applied)`, `WILL (send|return|pay|receive|get|see) ~ MONEY`, `(?:MONEY|credit) ~ WILL (?:be )?(arrive|appear|show|reach|land|sent|added|in your)`,
		`(?:am|are) (?:now )?(processing|issuing|sending|applying) ~ (?:MONEY|credit)`, `being (processed|issued|paid)`, `(expect) ~ MONEY`,
	)},
	{raised, "", says(
		`(raised|submitted|filed|logged|opened|created|lodged|put in|placed|started|made|sent|registered|recorded) ~ request`, `(raised|submitted|filed|lodged|submitting|raising)`,
		`(?:i|we) (?:have )?(?:\S+ )?(requested|asked for)`, `REQUEST ~ BEEN (logged|opened|created|requested|received|recorded|registered)`, `WILL (raise|submit|file)`,
	)},
	{carriedOut, store.Refund, says(`(refunded|reimbursed|repaid)`, `(sent|paid|gave|given|put|returned|credited) ~ back`, `MONEY ~ (back) (?:on|in|to|with) you\w*`, `(?:have|got) your money (back)`, `(reversed)`)},
	{carriedOut, store.Credit, says(`(credited)`, `(added|gave|given|put|received) ~ credit`, `credit ~ (added|in your account|on your account|available)`, `(?:now have|here is) ~ credit`)},
	{carriedOut, store.FeeWaiver, says(`(waived)`, `(removed|cancell?ed|dropped|cleared|wiped|took|taken) ~ (?:fee|charge)`, `(?:fee|charge) ~ (removed|cancell?ed|dropped|gone|cleared)`)},
	{carriedOut, store.PlanChange, says(
		`(upgraded|downgraded)`, `(changed|switched|moved|updated|cancell?ed) ~ (?:plan|subscription|you to|you over)`,
		`(?:plan|subscription) ~ (changed|switched|updated|cancell?ed|is now)`, `(now on|been moved|been switched)`, `you are (now) (?:a|an)`,
	)},
	{carriedOut, store.Cancellation, says(`(cancell?ed) (?:your|the|that|this) (?:\S+ )?order`, `order ~ BEEN (cancell?ed)`)},
	{carriedOut, store.AddressChange, says(`(changed|updated|corrected) ~ address`, `address ~ BEEN (changed|updated|corrected)`)},
	{carriedOut, store.Replacement, says(`(replaced)`, `(sent|shipped) ~ (?:replacement|new one)`, `replacement ~ (shipped|on (?:its|the) way)`)},
	{carriedOut, "", says(
		`(?:both|they|everything|all of (?:them|it)) ~ BEEN (paid|sent|settled|complete|completed|done)`,
		`(processed|issued|applied|initiated|arranged|(?:gone|went) through)`, `(on (?:its|the|their) way|heading back|en route)`, `(sent|returned|transferred|deposited|completed|added) ~ MONEY`,
		`(?:MONEY|REQUEST) ~ BEEN (sent|returned|transferred|deposited|paid|complete|completed|done|successful|made|finali[sz]ed)`, `(?:i|we) (?:have )?(paid|made ~ refund|gave ~ refund|given ~ refund|cancell?ed)`,
		`MONEY ~ BEEN (in your)`, `(received|got) (?:a|your|the) (?:full )?refund`, `here is your (refund)`, `REQUEST (complete|completed|sent|done|successful)`,
	)},
	{waiting, "", says(`(pending|awaiting|under review|in review|being reviewed|on hold|in the queue|waiting (?:for|on) (?:a |an )?(?:approval|review|PERSON))`, `BEEN (held)`)},
	{refused, "", says(`(rejected|declined|denied|refused|turned down|blocked)`)},
	{lapsed, "", says(`(?:REQUEST|it|h-\d+) ~ (expired|lapsed)`)},
	{finished, "", pattern(
		`^\W*(?:(?:ok|okay|all|and) )?(done|sorted|fixed|completed?|success|resolved)\W*$`,
		`\b(?:(?:it|that|this|everything) (?:is|has been)(?: now| all)*|consider it|(?:i|we) have|all) (done|sorted|fixed|handled|resolved|set)\b`, `\b(taken care of|took care of)\b`,
	)},
}

// What can stand between a word and the negation or condition that governs it.
const between = `(?: (?:be|been|being|yet|get|gets|got|has|have|had|is|was|are|were|it|this|that|your|the|a|any|actually|already|currently|fully|able|to|going|` +
	`will|can|i|we|you|they|REQUEST|MONEY|of|for|invoice|\d+|h-\d+))* ?$`

var (
	negated = pattern(`\b(?:not|never|unable|no longer)(?: (?:be|been|being|yet|get|have|actually|currently|fully|able|to|going))* ?$`,
		`(?:^|\b(?:and|that|far) )(?:(?:no (?:\S+ )?(?:REQUEST|MONEY|fee|one)s?|nothing|none)(?: (?:has|have|is|was|were|will|be|been|yet))+|no) ?$`)
	supposed = pattern(
		`\b(?:if|once|when|until|unless|before|whether|as soon as)(?: (?:a|the|our) PERSON)?`+between,
		`\b(?:can|could|may|might|must|would|needs? to|ha(?:s|ve) to|waiting to|yet to|like|want)(?: \S+)?? (?:be|get|it|that|this) ?$`,
		`^ ?(?:refunds|credits|requests|(?:every|each|any|a) (?:\S+ )?REQUEST)(?: \S+){0,3}? (?:is|are)(?: always| only| first| usually)? ?$`,
		`\b(?:shall|should) (?:i|we) ?$`,
	)
	// A promise that hangs on a decision, or on the customer's word, is no promise yet.
	contingent = pattern(`\b(?:if|once|when) (?:\S+ ){0,4}(?:approve[sd]?|agrees?)\b`, `\bif you (?:like|would like|want|wish|confirm)\b`)
	// A sentence about the customer's refund or credit that no wording fits is harmless only if it asks, hedges or denies.
	ownRequest = pattern(`\b(?:your|the|this|that) (?:\S+ )?(?:refund|reimbursement|credit)s?(?:$|[^ a-z]| [^cpw]| (?:ca[^r]|c[^a]|p[^o]|w[^i]|wil))`)
	hedged     = pattern(`^\W*(?:would|do|did|shall|should|which|what|is|can|could|may)\b`, `\b(?:if|once|until|whether|not|needs?|must|want|like|about)\b`)
	ending     = pattern(`\b(?:done|settled|void(?:ed)?|complete[d]?|cleared|closed|finished|finali[sz]ed|squared|written off|successful(?:ly)?|owe|in full)\b`)
	// What a purchase cost is no claim, even where a request is for the same amount.
	ofPurchase  = pattern(`\b(?:invoices?|orders?|spent|spend|total|costs?|price[ds]?|paid|bought|charged|lines?|at|each|month)\b`)
	future      = pattern(`\b(?:will|shall|should|going to)\b`)
	firstPerson = pattern(`\b(?:i|we|me|just|now)\b`)
)
