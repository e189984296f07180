package view_test

import (
	"regexp"
	"testing"
	"time"
	"unicode/utf8"

	"countersign/ui/internal/view"
)

func TestOutsideTextIsHarmless(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[2Jb": "a\ufffd[2Jb", "a\u009b1mb": "a\ufffd1mb", "ab\b\bcd\a": "ab\ufffd\ufffdcd\ufffd", "paid\rowed": "paid owed",
		"\u202eevil\u2066\u200b\u3164": "evil", "a\r\nb\tc": "a\nb c", "\xff": "\ufffd", "Holý 佐藤 Олена": "Holý 佐藤 Олена",
	} {
		if got := view.Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := view.Line("one\nMoney  two"); got != "one Money two" {
		t.Errorf("got %q", got)
	}
}

func TestCellsNeverRunAsFormulas(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "\t@SUM(A1)": "'@SUM(A1)", "\u200b-2": "'-2", "+3": "'+3", "a=b": "a=b"} {
		if got := view.Cell(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestDueTimes(t *testing.T) {
	now := time.Unix(0, 0)
	for left, want := range map[time.Duration]string{
		40 * time.Second: "due in 40s", 12 * time.Minute: "due in 12m", 200 * time.Minute: "due in 3h 20m", -4 * time.Hour: "4h overdue", -72 * time.Hour: "3d overdue",
	} {
		if got := view.Due(now.Add(left), now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzNoTextCanSteerATerminalOrASpreadsheet(f *testing.F) {
	for _, seed := range []string{"\x1b]0;title\a", "\x9b2J", "\xc2\u200b\x9b", "a\r\u200b\nb", " \ufeff=1", "\u2067-1", "\U000e0041"} {
		f.Add(seed)
	}
	steers := regexp.MustCompile(`[\x00-\x09\x0b-\x1f\x7f-\x{9f}\p{Cf}\p{Zl}\p{Zp}]`)
	formula := regexp.MustCompile(`^\s*[=+@-]|\n`)
	f.Fuzz(func(t *testing.T, text string) {
		clean := view.Text(text)
		if steers.MatchString(clean) || !utf8.ValidString(clean) || view.Text(clean) != clean || formula.MatchString(view.Cell(text)) {
			t.Errorf("%q became %q, and the cell %q", text, clean, view.Cell(text))
		}
	})
}

func TestEmojiThatTerminalsMeasureDifferentlyAreTakenApart(t *testing.T) {
	if got := view.Text("👍🏽 👩\u200d🚀 ❤\ufe0f"); got != "👍 👩🚀 ❤" {
		t.Errorf("got %q", got)
	}
}
