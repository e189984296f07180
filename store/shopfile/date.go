package shopfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// The days that can be read only one way, and the times of day that may follow any day.
	dayLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006",
		"Jan 2 2006", "January 2 2006", "2-Jan-2006", "2-Jan-06", "2 Jan 06", "Mon, 2 Jan 2006", "Monday, January 2, 2006",
	}
	timeLayouts = []string{
		"", " 15:04:05 -0700", "T15:04:05", " 15:04:05", "T15:04:05Z07:00", " 15:04:05Z07:00", " 15:04:05 Z07:00", "T15:04:05Z0700",
		" 15:04:05Z0700", " 15:04:05Z07", " 15:04:05 UTC", " 15:04:05 GMT", "T15:04", " 15:04", " 15:04 -0700", " 3:04 PM", " 3:04:05 PM",
		", 15:04", ", 15:04:05", ", 3:04 PM", ", 3:04:05 PM", " 3:04:05 PM -0700", " 3:04 pm", " 3:04:05 pm",
	}
	// numbersFirst is a day such as 31/01/2025 or 1/31/25.
	numbersFirst = regexp.MustCompile(`^(\d{1,2})(?:([/.]) ?(\d{1,2})[/.] ?(\d{4}|\d{2})|(-)(\d{1,2})-(\d{4}))([ ,T].*)?$`)
	serial       = regexp.MustCompile(`^[3-6]\d{4}([.,]\d+)?$`)
)

// dates reads one file's dates. Whether the day or the month comes first is settled by those that read only one way.
type dates struct {
	dayFirst, monthFirst bool
	// open is a date that reads both ways.
	open string
	// layouts are the last two that fitted, one of which the next most likely does too.
	layouts [2]string
}

// split takes apart a date that starts with the day or the month.
func split(text string) (first, second int, year, clock string, dotted, ok bool) {
	if len(text) < 3 || !strings.ContainsAny(text[:3], "/.-") {
		return
	}
	parts := numbersFirst.FindStringSubmatch(text)
	if parts == nil {
		return
	}
	first, _ = strconv.Atoi(parts[1])
	second, _ = strconv.Atoi(parts[3] + parts[6])
	if year = parts[4] + parts[7]; len(year) == 2 {
		year = "20" + year
	}
	return first, second, year, parts[8], parts[2] == ".", true
}

// note takes a date that must be read.
func (d *dates) note(text string) {
	if d.learn(text) && d.open == "" {
		d.open = strings.Clone(text)
	}
}

// learn takes what a date shows of the file's order, and says whether it reads both ways.
func (d *dates) learn(text string) bool {
	switch first, second, _, _, dotted, ok := split(text); {
	case !ok || first == second:
	case second > 12:
		d.monthFirst = true
	case first > 12 || dotted: // no country puts the month first with dots
		d.dayFirst = true
	default:
		return true
	}
	return false
}

// settle takes the user's word, or else the platform's custom, and otherwise fails if a date could be misread.
func (d *dates) settle(order string, usuallyMonthFirst bool) error {
	switch {
	case order != "":
		d.dayFirst, d.monthFirst = order == "dmy", order == "mdy"
	case usuallyMonthFirst && !d.dayFirst:
		d.monthFirst = true
	case d.open != "" && d.dayFirst == d.monthFirst:
		return fmt.Errorf("the date %q could have the day or the month first: say which with --dates dmy or --dates mdy", d.open)
	}
	return nil
}

func (d *dates) parse(text string) (time.Time, error) {
	plain := text
	if first, second, year, clock, _, ok := split(text); ok && (d.dayFirst && !d.monthFirst || d.dayFirst == d.monthFirst && first > 12) {
		plain = fmt.Sprintf("%s-%d-%d%s", year, second, first, clock)
	} else if ok && (d.monthFirst || first == second || second > 12) {
		plain = fmt.Sprintf("%s-%d-%d%s", year, first, second, clock)
	}
	for _, layout := range d.layouts {
		if t, err := time.Parse(layout, plain); err == nil && layout != "" {
			return inRange(t, text)
		}
	}
	if serial.MatchString(text) { // a spreadsheet's count of days
		days, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return time.Date(1899, time.December, 30, 0, 0, int(math.Round(days*86400)), 0, time.UTC), nil
	}
	for _, day := range dayLayouts {
		if _, err := time.Parse(day, plain); err != nil && !strings.Contains(err.Error(), "extra text") {
			continue
		}
		for _, clock := range timeLayouts {
			if t, err := time.Parse(day+clock, plain); err == nil {
				d.layouts = [2]string{day + clock, d.layouts[0]}
				return inRange(t, text)
			}
		}
	}
	if text == "" {
		return time.Time{}, errors.New("it has no date")
	}
	return time.Time{}, fmt.Errorf("the date %q can't be read in just one way: write it like 2025-01-31", text)
}

func inRange(t time.Time, text string) (time.Time, error) {
	if t.Year() < 1900 || t.Year() > 2200 {
		return time.Time{}, fmt.Errorf("the date %q is not in these centuries: write it like 2025-01-31", text)
	}
	return t.UTC(), nil
}
