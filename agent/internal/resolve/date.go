package resolve

import (
	"slices"
	"strings"
	"time"

	"countersign/agent/internal/text"
)

// Period is the days from Start up to End.
type Period struct {
	Start, End time.Time
	// Year is set if it is one calendar year.
	Year int

	from, to int // its words
	rough    bool
}

// Has says whether the day of t, where it was, is in the period.
func (p Period) Has(t time.Time) bool {
	day := date(t.Year(), t.Month(), t.Day())
	return !day.Before(p.Start) && day.Before(p.End)
}

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func year(n int) Period { return Period{Start: date(n, 1, 1), End: date(n+1, 1, 1), Year: n} }

func days(start time.Time, n int) Period { return Period{Start: start, End: start.AddDate(0, 0, n)} }

// periods finds the days, months and years that the words give, and uses those words up.
func (s *search) periods() (found []Period) {
	for i := 0; i < len(s.ws); i++ {
		if s.used[i] {
			continue
		}
		p, n := s.calendar(i)
		if n == 0 {
			p, n = s.relative(i)
		}
		if n == 0 {
			continue
		}
		p.from, p.to = i, i+n
		s.use(p.from, p.to)
		switch last := len(found) - 1; {
		case s.ws.Leads(i-1, "not"):
		case s.ws.Leads(i-1, "since"):
			found = append(found, Period{Start: p.Start, End: s.now.AddDate(0, 0, 2), from: i, to: p.to})
		case s.ws.Leads(i-1, "after"):
			found = append(found, Period{Start: p.End, End: s.now.AddDate(0, 0, 2), from: i, to: p.to})
		case s.ws.Leads(i-1, "before"):
			found = append(found, Period{End: p.Start, from: i, to: p.to})
		case last >= 0 && found[last].to == i-1 && (s.ws.Is(i-1, "until through") || s.ws.Is(found[last].from-1, "from between")):
			found[last].End, found[last].Year = p.End, 0
		default:
			found = append(found, p)
		}
		i += n - 1
	}
	return found
}

// calendar reads 2025, 2023-2025, 2025-11-13, 13/11/2025, March, 3 March 2025 or March 3rd.
func (s *search) calendar(i int) (p Period, length int) {
	w := s.ws[i]
	if w.Year() > 0 {
		return year(w.Year()), 1
	} else if from, to, _ := strings.Cut(w.Text, "-"); len(from) == 4 && len(to) == 4 {
		first, last := text.Word{Text: from}.Year(), text.Word{Text: to}.Year()
		return Period{Start: date(first, 1, 1), End: date(last+1, 1, 1)}, min(first, last, 1)
	}
	for _, layout := range []string{time.DateOnly, "2/1/2006", "1/2/2006", "2.1.2006"} {
		if !w.Numeric() {
			break
		} else if day, err := time.Parse(layout, w.Text); err == nil {
			p = days(day, 1)
			p.rough = strings.Contains(w.Text, "/") && day.Day() <= 12 // the day and the month could be swapped
			return p, 1
		}
	}
	at, day := i, s.day(i)
	if day > 0 {
		at += 1 + s.ws.Match(i+1, "of")
	}
	month := s.month(at)
	if at++; month == 0 {
		return p, 0
	} else if day == 0 && s.ws.At(at).Pause == text.NoPause && s.day(at) > 0 {
		day, at = s.day(at), at+1
	}
	named := s.ws.At(at).Year()
	inYear := func(n int) Period {
		if day > 0 {
			return days(date(n, month, day), 1)
		}
		return Period{Start: date(n, month, 1), End: date(n, month+1, 1)}
	}
	if named > 0 {
		return inYear(named), at + 1 - i
	}
	for _, order := range s.orders { // the latest year that has an order then
		if p = inYear(order.Date.Year()); p.Has(order.Date) {
			return p, at - i
		}
	}
	return inYear(s.now.Year()), at - i
}

func (s *search) day(i int) int {
	n, _ := s.ws.At(i).Digits()
	if n = max(n, s.ws.At(i).Ordinal()); n > 31 || s.ws.Leads(i-1, orderNouns+" #") {
		return 0
	}
	return n
}

func (s *search) month(i int) time.Month {
	w := s.ws.At(i)
	if w.Own || w.Text == "may" && !s.ws.Leads(i-1, "in from of since last") && !s.ws.At(i-1).Numeric() && !s.ws.At(i+1).Numeric() {
		return 0
	}
	for month := time.January; month <= time.December; month++ {
		if name := strings.ToLower(month.String()); w.Text == name || w.Text == name[:3] || w.Text == "sept" && month == time.September {
			return month
		}
	}
	return 0
}

var weekdays = strings.Fields("sunday monday tuesday wednesday thursday friday saturday")

// relative reads yesterday, Tuesday, last week, this year, the year before, the last 3 months or two weeks ago.
func (s *search) relative(i int) (p Period, length int) {
	ws, today := s.ws, date(s.now.Year(), s.now.Month(), s.now.Day())
	if weekday := slices.Index(weekdays, strings.TrimSuffix(ws[i].Text, "s")); weekday >= 0 {
		return days(today.AddDate(0, 0, -(int(today.Weekday())-weekday+7)%7), 1), 1
	}
	month, thread := date(today.Year(), today.Month(), 1), s.thread.Year
	for _, fixed := range []struct {
		words  string
		period Period
	}{
		{"today todays this_morning this_afternoon", days(today, 1)},
		{"yesterday yesterdays last_night", days(today.AddDate(0, 0, -1), 1)},
		{"this_week", days(today.AddDate(0, 0, -7), 8)},
		{"last_week last_weeks", days(today.AddDate(0, 0, -14), 12)},
		{"this_month this_months", Period{Start: month, End: month.AddDate(0, 1, 0)}},
		{"last_month last_months", Period{Start: month.AddDate(0, -1, 0), End: month}},
		{"this_year this_years", year(today.Year())},
		{"last_year last_years", year(today.Year() - 1)},
		{"year_before_last", year(today.Year() - 2)},
		{"year_before previous_year", year(max(thread-1, 0))},
		{"year_after following_year", year(thread + 1)},
		{"that_year same_year", year(thread)},
	} {
		if n := ws.Match(i, fixed.words); n > 0 && fixed.period.Start.Year() > 1 {
			return fixed.period, n
		}
	}
	return s.counted(i, today)
}

func (s *search) counted(i int, today time.Time) (p Period, length int) {
	start := i + s.ws.Match(i, "last past")
	n, end := s.ws.Integer(start)
	if s.ws.Is(start, "a") {
		n, end = 1, start+1
	}
	unit := map[string]int{"day": 1, "week": 7, "month": 30, "year": 365}[strings.TrimSuffix(s.ws.At(end).Text, "s")]
	switch {
	case end == start || unit == 0 || n > 1000:
		return p, 0
	case start > i:
		return days(today.AddDate(0, 0, -n*unit), n*unit+1), end + 1 - i
	case !s.ws.Follows(end+1, "ago"):
		return p, 0
	case unit == 365:
		return year(today.Year() - n), end + 2 - i
	}
	p = days(today.AddDate(0, 0, -n*unit-unit/2), unit/2*2+1)
	p.rough = unit > 1
	return p, end + 2 - i
}
