package redact

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// card completes a number with its check digit.
func card(body string) string {
	for d := '0'; ; d++ {
		if luhn(body + string(d)) {
			return body + string(d)
		}
	}
}

func inFours(number, gap string) string {
	return strings.Join([]string{number[:4], number[4:8], number[8:12], number[12:]}, gap)
}

func inScript(number string, zero rune) string {
	return strings.Map(func(r rune) rune { return zero + r - '0' }, number)
}

var visa, amex = card("453914880343646"), card("37144912345678")

func TestMasksEverySpelling(t *testing.T) {
	spellings := []string{
		visa, amex, amex[:4] + " " + amex[4:10] + " " + amex[10:], card("675912345678901234"), card("220012345678901"),
		inScript(visa, '０'), inScript(visa, '٠'), inScript(visa, '०'), inScript(visa, '𝟘'), inScript(visa, '₀'),
		strings.Join(strings.Split(visa, ""), " "), strings.Join(strings.Split(amex, ""), "\u200d"),
	}
	for _, gap := range []string{" ", "-", ".", " - ", "\r\n", "\t", "–", "−", "\u00a0", "\u2009", "\u200b", "\u00ad", "\x00", "\u202e", "/", "_", ", ", "\x1b[0m"} {
		spellings = append(spellings, inFours(visa, gap))
	}
	for i := 1; i < len(visa); i++ {
		spellings = append(spellings, visa[:i]+"\n"+visa[i:])
	}
	for _, spelling := range spellings {
		for _, frame := range []string{"%s", "pay with %s.", "card%sthanks", "(%s)"} {
			if got, want := Cards(fmt.Sprintf(frame, spelling)), fmt.Sprintf(frame, Mask); got != want {
				t.Errorf("%q in %q gave %q", spelling, frame, got)
			}
		}
	}
}

func TestMasksAmongOtherNumbers(t *testing.T) {
	spaced := inFours(visa, " ")
	for text, want := range map[string]string{
		spaced + " 12/27 123":       Mask + " 12/27 123",
		"invoice 404 " + spaced:     "invoice 404 " + Mask,
		"order " + visa:             "order " + Mask,
		"2025-03-01 " + visa + " 9": "2025-03-01 " + Mask + " 9",
		"+1 555 010 9999 " + spaced: "+1 555 010 9999 " + Mask,
		visa + " " + amex:           Mask + " " + Mask,
		visa + amex:                 Mask,
		visa + "1227":               Mask,
		"404" + visa + "1227123":    Mask,
		spaced + "12/27":            Mask + "/27",
		"7" + spaced:                Mask,
	} {
		if got := Cards(text); got != want {
			t.Errorf("Cards(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLeavesOtherNumbers(t *testing.T) {
	texts := []string{
		"", "call +" + card("491711234567"), "415-555-0134 415-555-0199", "order " + card("19876543210987"),
		"2025-12-22 14:03:59.123456", card("2025122214035"), card("176669096312"), card("176669096312345678"),
		"25.86 49.62 27.84 38.91 45.10", "$4,539,148,803,436.46", "2021 2022 2023 2024", "46 175 198 220 272 393 404",
	}
	for id := 300; id < 7000; id++ {
		for _, gap := range []string{" ", ", ", ",", "\n"} {
			texts = append(texts, fmt.Sprint(id, gap, id+1, gap, id+2, gap, id+3), fmt.Sprint(id, gap, id+9, gap, id+2, gap, id+5, gap, id+6))
		}
	}
	for _, text := range texts {
		if got := Cards(text); got != text {
			t.Errorf("Cards(%q) = %q", text, got)
		}
	}
}

func TestRandomCardsKeepNoDigit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		number := card(fmt.Sprintf("%s%013d", []string{"41", "49", "52", "65", "23", "35"}[random.IntN(6)], random.Int64N(1e13)))
		written := inFours(number, []string{"", " ", "-", "\u200b"}[random.IntN(4)])
		before, after := fmt.Sprint(random.IntN(3000)), fmt.Sprint(random.IntN(3000))
		got := Cards(before + " " + written + " " + after)
		if rest := strings.TrimSuffix(strings.TrimPrefix(got, before+" "), " "+after); rest != Mask {
			t.Fatalf("%s %s %s gave %q", before, written, after, got)
		}
	}
}

func FuzzIdempotent(f *testing.F) {
	for _, seed := range []string{visa, inFours(visa, " ") + " " + inFours(visa, " "), "\xff4 5", "\x1b[", strings.Repeat("4 2 ", 16<<10)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if once := Cards(text); Cards(once) != once {
			t.Errorf("%q changes when masked again", once)
		}
	})
}

func TestPublicVectors(t *testing.T) {
	dir := os.Getenv("CONSOLE_TEST_DATA")
	if dir == "" {
		t.Skip("CONSOLE_TEST_DATA is unset, so the public card vectors were not tried")
	}
	data, err := os.ReadFile(filepath.Join(dir, "cards", "card_vectors.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	exact := 0
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		text, spans, source := cells[0], strings.FieldsFunc(cells[2], func(r rune) bool { return r == ',' }), cells[4]
		want := text
		for i := len(spans) - 1; i >= 0; i-- {
			var from, to int
			if _, err := fmt.Sscanf(spans[i], "%d-%d", &from, &to); err != nil {
				t.Fatal(err)
			}
			want = want[:from] + Mask + want[to:]
		}
		switch got := Cards(text); {
		case got == want:
			exact++
		case source != "braintree" || len(spans) > 0: // Braintree's invalid cards may be masked
			t.Errorf("Cards(%q) = %q, want %q", text, got, want)
		}
	}
	t.Logf("%d of %d rows exact", exact, len(rows))
}

func BenchmarkDigits64K(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for text.Len() < 64<<10 {
		fmt.Fprint(&text, random.IntN(10), " ")
	}
	for b.Loop() {
		Cards(text.String())
	}
}
