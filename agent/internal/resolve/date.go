package resolve

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// period is a stretch of days that the customer names.
type period struct {
	holds func(day time.Time) bool
	near  func(day time.Time) bool // the days that they may have meant, if none fits; may be nil
}

const firstYear = 1990

func isYear(n int) bool { return firstYear <= n && n <= 2099 }

func dayOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// daysBack is the days from oldest to newest before today, give or take slack.
func daysBack(now time.Time, oldest, newest, slack int) period {
	within := func(slack int) func(time.Time) bool {
		return func(day time.Time) bool {
			age := int(dayOf(now).Sub(dayOf(day)).Hours() / 24)
			return newest-slack <= age && age <= oldest+slack
		}
	}
	return period{within(0), within(slack)}
}

// calendar is the days that have the given year, month and day, of which any may be 0 for all.
func calendar(year, month, day int) period {
	return period{holds: func(t time.Time) bool {
		return (year == 0 || t.Year() == year) && (month == 0 || int(t.Month()) == month) && (day == 0 || t.Day() == day)
	}}
}

// year reads a year at i, and returns where it ends, which is i if there is none.
func (ws words) year(i int, now time.Time) (year, end int) {
	w := ws.at(i)
	n, _ := ws.integer(i)
	switch {
	case w.used:
	case digits(w.text) && len(w.text) == 2 && w.lead == '\'':
		return 2000 + n - 100*(n/90), i + 1
	case digits(w.text) && isYear(n) && !ws.leads(i-1, "# invoice order line lines number id no") && !ws.follows(i+1, "days times"):
		return n, i + 1
	case ws.phrase(i, "year before last") > 0:
		return now.Year() - 2, i + 3
	case ws.is(i, "last previous") && ws.follows(i+1, "year years yr"):
		return now.Year() - 1, i + 2
	case ws.is(i, "this current") && ws.follows(i+1, "year years yr"):
		return now.Year(), i + 2
	case ws.is(i, "ytd"):
		return now.Year(), i + 1
	case ws.follows(i+1, "year years") && ws.follows(i+2, "ago") && n < 50:
		return now.Year() - max(n, 1), i + 3
	}
	return 0, i
}

// Years lists the years named, in the order said, with ranges such as "since 2023" filled in. It also reports whether
// the customer asks about all time; "in total in 2025" asks about 2025 alone.
func Years(text string, now time.Time) (years []int, allTime bool) {
	ws := split(text)
	ws.sums("")
	add := func(from, to int) {
		for year := min(from, to); year <= max(from, to); year++ {
			if !slices.Contains(years, year) {
				years = append(years, year)
			}
		}
	}
	for i := 0; i < len(ws); i++ {
		if first, last, ok := strings.Cut(ws[i].text, "-"); ok {
			from, _ := strconv.Atoi(first)
			if to, _ := strconv.Atoi(last); isYear(from) && isYear(to) {
				add(from, to)
			}
		}
		if n, end := ws.integer(i + 1); ws.is(i, "last past") && n > 0 && n < 50 && ws.follows(end, "years") {
			add(now.Year()-n+1, now.Year())
		}
		year, end := ws.year(i, now)
		if end == i {
			continue
		}
		last, rangeEnd := ws.year(end+1, now)
		switch {
		case ws.leads(i-1, "not"):
		case last > 0 && (ws.is(end, "to through until") && !ws.has("compare compared") || ws.is(end, "and") && ws.is(i-1, "between") && !ws.has("difference")):
			add(year, last)
			end = rangeEnd
		case ws.is(i-1, "since"):
			add(year, now.Year())
		case ws.is(i-1, "after") && year < now.Year():
			add(year+1, now.Year())
		case ws.is(i-1, "before") && year > firstYear:
			add(firstYear, year-1)
		default:
			add(year, year)
		}
		i = end - 1
	}
	always := ws.hasPhrase("all time,lifetime,ever,all years,since i joined,since i signed,since the start,since the beginning,and overall,and in total,and altogether")
	return years, always || len(years) == 0 && ws.hasPhrase("total,overall,altogether,in all,so far,to date,all together")
}

func (ws words) month(i int) int {
	text := ws.at(i).text
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		if text == name || text == name[:3] || text == "sept" && month == time.September || len(name) > 6 && misspelt(text, name) && text != "remember" {
			return int(month)
		}
	}
	return 0
}

func (ws words) dayOfMonth(i int) int {
	day := ordinal(ws.at(i).text)
	if digits(ws.at(i).text) && ws.at(i).lead != '\'' && !ws.is(i-1, "invoice order #") && !ws.follows(i+1, timeUnits+" "+lineNouns) {
		day, _ = ws.integer(i)
	}
	if day > 31 || ws.at(i).used || is(ws.at(i).text, "first second") && !ws.is(i+1, "of") {
		return 0
	}
	return day
}

// date reads a date at i, and returns where it ends, which is i if there is none.
func (ws words) date(i int, now time.Time) (period, int) {
	if p, ok := numericDate(ws[i].text); ok {
		return p, i + 1
	}
	if p, end := ws.writtenDate(i, now); end > i {
		return p, end
	}
	if year, end := ws.year(i, now); end > i {
		return calendar(year, 0, 0), end
	}
	return ws.relativeDate(i, now)
}

// numericDate reads 2025-03-01, and 1/3/2025 both ways round.
func numericDate(text string) (period, bool) {
	var n []int
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-/.", r) }) {
		value, err := strconv.Atoi(part)
		if err != nil || value == 0 {
			return period{}, false
		}
		n = append(n, value)
	}
	if len(n) == 2 && (isYear(n[0]) || strings.Contains(text, "/")) {
		n = append(n, 0)
	}
	switch {
	case len(n) != 3:
		return period{}, false
	case isYear(n[0]):
		return calendar(n[0], n[1], n[2]), n[1] <= 12
	case isYear(n[1]):
		return calendar(n[1], n[0], 0), n[0] <= 12
	case n[2] > 0 && n[2] < 100:
		n[2] += 2000
	}
	one, other := calendar(n[2], n[0], n[1]), calendar(n[2], n[1], n[0])
	return period{holds: func(t time.Time) bool { return one.holds(t) || other.holds(t) }}, max(n[0], n[1]) <= 31 && min(n[0], n[1]) <= 12
}

// writtenDate reads "March", "March 3rd, 2025", "3 of March" and "on the 3rd".
func (ws words) writtenDate(i int, now time.Time) (period, int) {
	at, day := i, ws.dayOfMonth(i)
	if day > 0 {
		if at++; ws.is(at, "of") {
			at++
		}
	}
	month, end := ws.month(at), at+1
	if month == 0 {
		if day > 0 && numeric(ws[i].text) && !digits(ws[i].text) && ws.phrase(i-2, "on the,from the") > 0 && !ws.follows(i+1, "one "+invoiceNouns+" "+lineNouns) {
			return calendar(0, 0, day), i + 1
		}
		return period{}, i
	}
	if day == 0 && ws.at(end).pause == noPause && ws.dayOfMonth(end) > 0 {
		day, end = ws.dayOfMonth(end), end+1
	}
	year, end := ws.year(end, now)
	if ws.is(at, "may mar jan") && year == 0 && (day == 0 || ws.follows(end, "i be have")) && !ws.leads(i-1, "in from of last my the since") && len(ws) > 1 {
		return period{}, i
	}
	if year == 0 && ws.leads(i-1, "last this") {
		if year = now.Year(); month > int(now.Month()) || month == int(now.Month()) && ws.is(i-1, "last") {
			year--
		}
	}
	return calendar(year, month, day), end
}

func (ws words) relativeDate(i int, now time.Time) (period, int) {
	sinceMonday := (int(now.Weekday()) + 6) % 7
	lastMonth := dayOf(now).AddDate(0, 0, -now.Day())
	for _, known := range []struct {
		phrases string
		period  func() period
	}{
		{"day before yesterday", func() period { return daysBack(now, 2, 2, 1) }},
		{"yesterday,yesterdays,last night", func() period { return daysBack(now, 1, 1, 1) }},
		{"today,todays,this morning,tonight", func() period { return daysBack(now, 0, 0, 1) }},
		{"this week,this weeks", func() period { return daysBack(now, sinceMonday, 0, 3) }},
		{"last week,last weeks", func() period { return daysBack(now, sinceMonday+7, sinceMonday+1, 6) }},
		{"past week,other day,few days ago,couple of days ago,couple days ago", func() period { return daysBack(now, 7, 1, 3) }},
		{"this month,this months", func() period { return calendar(now.Year(), int(now.Month()), 0) }},
		{"last month,last months", func() period { return calendar(lastMonth.Year(), int(lastMonth.Month()), 0) }},
	} {
		if n := ws.phrase(i, known.phrases); n > 0 {
			return known.period(), i + n
		}
	}
	for day := range 7 {
		if strings.TrimSuffix(ws[i].text, "s") == strings.ToLower(time.Weekday(day).String()) {
			age := (int(now.Weekday())-day+6)%7 + 1
			return daysBack(now, age, age, 1), i + 1
		}
	}
	unitDays := func(at int) int {
		return map[string]int{"day": 1, "week": 7, "month": 30}[strings.TrimSuffix(ws.at(at).text, "s")]
	}
	if n, end := ws.integer(i + 1); ws.is(i, "last past") && n*unitDays(end) > 0 {
		return period{holds: daysBack(now, n*unitDays(end), 0, 0).holds}, end + 1
	}
	n, end := ws.integer(i)
	if ws.is(i, "a") {
		n, end = 1, i+1
	}
	days := unitDays(end)
	if end == i || days == 0 || !ws.follows(end+1, "ago back") {
		return period{}, i
	}
	return daysBack(now, n*days+days/2, n*days-days/2, days/2+1), end + 2
}
