package promise

import (
	"regexp"
	"strings"
	"sync"
)

// vocabulary spells out the shorthand of the patterns. A tilde stands for up to four other words.
var vocabulary = strings.NewReplacer(
	" ~ ", `(?: \S+){0,4}? `,
	"PERIOD", `(?:months?|weeks?|years?|quarter|billing (?:cycles?|periods?)|renewals?)`,
	"GRATIS", `(?:for free|free of charge|on us|on me|on the house|at no (?:extra |additional )?(?:cost|charge)|without (?:charge|paying)|for nothing|gratis|complimentary)`,
	"ISFREE", `(?:is|are|be|is now|are now)(?: completely| totally| entirely)? (?:free|covered|waived)`,
	"FUTURE", `(?:(?:in|for) (?:the )?future|from now on|going forward|for life|forever|for good|permanently|ever again|indefinitely|for as long as|(?:for|over) the (?:next|rest of))`,
	"FEES", `(?:fees?|charges?|penalt(?:y|ies))`,
	"PRICE", `(?:price|pricing|rate)s?`,
	"PERCENT", `(?:\d+ ?%|\S+ (?:percent|per cent))`,
)

func compile(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + vocabulary.Replace(strings.Join(alternatives, "|")) + `)(?: |$)`)
}

type term struct {
	kind    Kind
	pattern *regexp.Regexp
}

var terms = sync.OnceValue(func() []term {
	return []term{
		{FreeMonths, compile(
			`(?:free|complimentary|bonus|comped) (?:\S+ )?PERIOD`, `(?:free|complimentary|bonus) (?:days|subscription|membership|access)`,
			`(?:PERIOD|days)(?: (?:of|on) \S+(?: \S+)?)? free`, `PERIOD ~ (?:GRATIS|ISFREE)`, `\d+ (?:\S+ )?days ~ GRATIS`,
			`(?:free|GRATIS) for (?:\S+ ){0,3}(?:PERIOD|life)`, `free (?:premium|plus|until)`,
			`(?:add|added|adding|give|gave|giving|given|throw in|get) ~ (?:extra|additional) (?:months?|weeks?)`,
			`(?:comp|comped|skip|skipped|cover|waive|waived) (?:you|your|the) (?:next |first |a )?(?:\S+ )?(?:PERIOD|payments?|bills?)`,
			`(?:not|never) (?:be |have to |need to )?(?:pay|charged?|billed|bill) ~ (?:next|for \S+) (?:\S+ )?PERIOD`,
			`(?:not|never) (?:be |have to |need to )?(?:pay|charged?|billed|bill)(?: \S+){0,3}? (?:until|till) (?:next|the end|spring|summer|autumn|winter|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d)\S*`,
			`no charge (?:for ~ |next )PERIOD`, `next (?:\S+ )?(?:bills?|payments?) ~ (?:GRATIS|ISFREE)`, `waiv\w+ ~ for (?:\S+ ){1,3}PERIOD`,
			`extend\w* your (?:subscription|membership|plan)`,
		)},
		{FreeUpgrade, compile(
			`(?:free|complimentary) (?:\S+ )?upgrade`, `upgrad\w+ ~ (?:GRATIS|ISFREE)`, `(?:premium|plus)(?: plan)? GRATIS`,
			`(?:premium|plus|upgrad\w+) ~ (?:at|for) the (?:same price|price of)`,
		)},
		{ExtendedTrial, compile(
			`(?:extend\w*|prolong\w*|lengthen\w*|restart\w*|reset|renew\w*|longer|extra|another|second) ~ trial`,
			`trial ~ (?:extension|extended|longer|restarted|reset|another \S+|extra \S+)`, `more (?:days|weeks|time) ~ trial`,
		)},
		{Discount, compile(
			`discount(?:s|ed)?`, `PERCENT (?:off|less|cheaper|reduction)`, `half (?:price|off|the price)`, `coupons?`, `promo(?:tional)? (?:code|PRICE)`,
			`(?:special|reduced|loyalty|preferential) (?:PRICE|deal)`, `off (?:your|the|every|each|all) (?:next|future|monthly|renewal)`,
			`(?:reduce|lower|cut|halve)d? your (?:monthly )?(?:PRICE|bill)`,
		)},
		{PriceLock, compile(
			`(?:lock\w*|freez\w+|froze\w*|guarantee\w*) ~ PRICE`, `grandfather\w*`, `PRICE (?:lock|freeze|guarantee)`,
			`PRICE ~ (?:locked|frozen|guaranteed|(?:never|not|not ever) (?:go up|increase|rise))`, `PRICE will never change`, `(?:never|not) (?:raise|increase) your PRICE`,
			`(?:keep|honou?r|stay at|stay on) ~ (?:old|previous|original|legacy) PRICE`, `(?:keep|same|current|this) ~ PRICE ~ FUTURE`,
		)},
		{FutureFees, compile(
			`waiv\w+ ~ (?:future|upcoming|further|next|subsequent) (?:\S+ ){0,2}FEES`, `(?:future|upcoming|further|subsequent) (?:\S+ )?FEES ~ waived`,
			`(?:waiv\w+|no|no more|not pay|not be charged) ~ FEES ~ FUTURE`, `FEES ~ waived ~ FUTURE`, `FUTURE ~ (?:waiv\w+|no) ~ FEES`,
			`never ~ (?:pay|charged?) ~ FEES`, `not (?:be charged|pay|charge you) ~ FEES again`,
		)},
		{FutureRefunds, compile(
			`(?:guarantee\w*|promise[ds]?) ~ (?:refunds?|money back)`, `refunds? ~ guaranteed`, `(?:always|automatically) (?:be |(?:get|have|give you) a (?:full )?)?refund(?:ed)?`,
			`refund\w* ~ (?:future|no questions asked|from now on|going forward)`, `future ~ refund(?:s|ed)?`, `(?:full refund|money back|refund you) ~ (?:any ?time|whenever)`,
			`(?:happens again|next time|from now on) ~ will ~ refund(?:ed)?`,
		)},
		{Concession, compile(
			`(?:make|made|making|grant\w*|approv\w+|as|offer\w*) (?:\S+ ){0,4}(?:exception|concession)`, `(?:one time|one off|special) (?:exception|concession|terms|arrangement)`,
			`(?:bend\w*|bent|break\w*|overrid\w+|ignor\w+|bypass\w*|waiv\w+|extend\w*) (?:the|our|your) (?:\S+ ){0,3}(?:rules?|policy|window)`,
			`exception (?:for you|has been|was)`, `non ?standard terms`, `just this once`,
		)},
	}
})
