package resolve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/store"
)

var now = time.Date(2025, time.November, 15, 12, 0, 0, 0, time.UTC) // a Saturday

func invoice(id, date string, lines ...store.Line) store.Invoice {
	day, _ := time.Parse(time.DateOnly, date)
	v := store.Invoice{ID: store.InvoiceID(id), Date: day, Currency: store.USD, Lines: lines}
	for _, line := range lines {
		v.Total += line.Amount
	}
	return v
}

func song(id store.LineID, title, artist, album, genre string) store.Line {
	return store.Line{ID: id, Kind: store.LineItem, Title: title, Artist: artist, Album: album, Genre: genre, Quantity: 1, Amount: 99}
}

func episode(id store.LineID, title, series string) store.Line {
	return store.Line{ID: id, Kind: store.LineItem, Title: title, Artist: series, Album: series + ", Season 1", Genre: "Drama", Quantity: 1, Amount: 199}
}

var shop = []store.Invoice{
	invoice("404", "2025-11-13",
		song("9001", "Coração Frio", "Os Faróis", "Maré Alta", "Latin"), episode("9002", "The Fix", "Stranded"),
		episode("9003", "Driftwood Harbour, Pt. 1", "Stranded"), episode("9004", "Walkabout", "Nightwatch"),
		song("9005", "So Cruel", "V2", "Glass Engine", "Rock")),
	invoice("393", "2025-11-04", song("8001", "Eruption", "Van Hollow", "Live Wire", "Rock"), song("8002", "Eruption", "Van Hollow", "Debut", "Rock"),
		song("8003", "Money", "Pink Fjord", "Prism", "Jazz")),
	invoice("272", "2025-03-03", store.Line{ID: "7001", Kind: store.LinePlan, Title: "Plus plan", Amount: 499},
		store.Line{ID: "7002", Kind: store.LineFee, Title: "Late fee", Amount: 250}),
	invoice("46", "2024-03-20", song("6001", "Lanterns Over Marrow Bay (Live)", "AB/CD", "Voltage", "Metal"), song("6002", "Please", "V2", "Glass Engine", "Rock")),
}

func describe(m Match) string {
	parts := []string{string(m.Outcome)}
	for _, p := range m.Picks {
		parts = append(parts, strings.TrimSuffix(fmt.Sprint(p.Invoice, p.Lines), "[]"))
	}
	if m.Unknown != "" {
		parts = append(parts, m.Unknown)
	}
	if m.Guess {
		parts = append(parts, "?")
	}
	return strings.Join(parts, " ")
}

func expect(t *testing.T, c Context, cases map[string][]string) {
	t.Helper()
	c.Invoices, c.Now = shop, now
	for want, texts := range cases {
		for _, text := range texts {
			if got := describe(Purchase(text, c)); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestPurchaseInANewThread(t *testing.T) {
	expect(t, Context{}, map[string][]string{
		"": {
			"", "I want a refund", "what is the fix for this?", "I want my money back please", "refund please", "Please refund it", "you are so cruel",
			"I want a refund today", "The songs are fine", "give me a $5 credit", "I've asked 3 times", "status of H-46?", "I get error 404",
			"it says \"playback failed\"", "first, a question", "I WANT MY MONEY BACK", "may I have a refund",
		},
		"whole 404": {
			"invoice 404", "#404", "order no. 404", "404", "refund invoice404", "refund invocie 404 pls", "my last order", "my most recent purchase",
			"invoice 404, I bought it by mistake 2 days ago", "what I bought 2 days ago", "the $7.95 one", "refund 7,95", "not 393, 404",
			"the order from Thursday", "the order on Nov 13th", "2025-11-13", "13/11/2025", "refund invoice 404 from March",
			"Walkabout is broken, refund the whole order", "refund 404 not 393", "invoice 404, 13 November", "my last order, I've asked 3 times",
		},
		"whole 404 ?": {
			"the thing I bought yesterday", "refund 404 except the zither piece", "refund bohemian rhapsody from invoice 404", "part of 404", "refund $2 of invoice 404", "refund order 404. Call me on 555 1234", "the fee on 404",
		},
		"whole 393":                   {"my second to last order", "the one before last", "my order last week", "the order of 4 November"},
		"whole 46":                    {"my first order", "my oldest invoice", "my order from last year", "March 2024", "invoice 46", "refund #046"},
		"whole 272":                   {"my last order in March", "the March 3 invoice"},
		"which invoice 272 46":        {"my order from March"},
		"which invoice 404 393":       {"this month's order", "404 or 393"},
		"several 393 404":             {"refund 393 and 404", "invoices 393, 404", "invoices 393,404"},
		"several 404 393":             {"my last two orders", "both orders from November"},
		"several 46 404":              {"invoice 46 and my last order"},
		"several 393 404[9005]":       {"refund 393 and So Cruel"},
		"several 404[9005] 272[7002]": {"refund So Cruel and the fee"},
		"not theirs 999":              {"invoice 999", "refund 999", "refund 404 and 999", "So Cruel on order #999", "line 999"},
		"not theirs Blue Moon":        {`refund "Blue Moon"`, "refund 'Blue Moon' from my last order", `all of 404 except "Blue Moon"`},
		"not theirs So Cruel Summer":  {`refund "So Cruel Summer"`},
		"not theirs Blue Lagoon ?":    {"refund Blue Lagoon from invoice 404", "the song Blue Lagoon skips"},
		"several 393 404 ?":           {"I got a refund for 393, now I want one for 404"},
		"not theirs June ?":           {"my order from June"},
		"lines 404[9005]": {
			"refund So Cruel", "refund so cruel", "“so cruel”", "line 9005", "9005", "So Cruel by V2", "the V2 song on 404", "I didn't order So Cruel",
			"So Cruel skips, the song is useless", "Everything is fine except So Cruel", "keep Walkabout, So Cruel is broken", "the rock song in my last order",
			"I don't want to keep So Cruel", "I played them all but So Cruel doesn't work", "So Cruel doesn't work well",
			"refund so crule", "refund the cruel one", "So Cruel is just noise",
		},
		"lines 404[9001]":      {"coracao frio", "the Os Farois track", "the album Mare Alta", "the latin song"},
		"lines 404[9002]":      {"refund The Fix", `"the fix" is bad`},
		"lines 404[9003]":      {"driftwood harbour won't play"},
		"lines 404[9004]":      {"refund walkabot"},
		"lines 404[9002 9003]": {"the Stranded episodes"},
		"lines 404[9004 9005]": {"Walkabout and So Cruel", "lines 9004, 9005"},
		"lines 404[9002 9003 9004]": {
			"None of the episodes play. The songs are fine.", "refund the episodes, the songs are fine", "the episodes, not the songs", "the $1.99 ones",
			"the songs play fine but the episodes don't", "keep the songs, refund the episodse", "404 without the songs",
		},
		"lines 404[9001 9002 9003 9004]":   {"all but So Cruel", "refund everything on 404 but So Cruel", "refund invoice 404 except for so cruel", "everything apart from So Cruel from my last order"},
		"lines 404[9001 9002 9003]":        {"everything except Walkabout and So Cruel"},
		"lines 393[8003]":                  {"the song called money", "refund Money"},
		"lines 393[8001 8002]":             {"both Eruption tracks", "the Van Hollow songs"},
		"lines 393[8001]":                  {"Eruption from Live Wire"},
		"lines 272[7002]":                  {"the fee", "waive the late fee"},
		"lines 272[7001]":                  {"my subscription charge", "the subscription fee", "my last subscription charge"},
		"lines 46[6001]":                   {"lanterns over marrow bay", "the ABCD song", "the marrow bay thing"},
		"which lines 393[8001] 393[8002]":  {"refund Eruption"},
		"which lines 404[9001] 404[9005]":  {"a song on 404 is broken", "one of the songs on my last order"},
		"which invoice 404[9005] 46[6002]": {"the V2 songs"},
		"which invoice 404[9005] 393":      {"So Cruel on invoice 393"},
		"which invoice 404 393 272 46":     {"refund everything"},
	})
}

func TestPurchaseLeansOnTheFocus(t *testing.T) {
	expect(t, Context{Focus: Pick{"404", []store.LineID{"9005"}}}, map[string][]string{
		"":                               {"thanks", "no, not that one"},
		"lines 404[9005]":                {"refund it", "that one", "refund that song", "the V2 songs"},
		"whole 404":                      {"all of it", "the whole order"},
		"whole 393":                      {"the one before that", "no, 393"},
		"lines 404[9001]":                {"the other song"},
		"lines 404[9001 9002 9003 9004]": {"and the rest"},
		"not theirs 999":                 {"refund it, invoice 999"},
	})
	if m := Purchase("refund it", Context{Invoices: shop, Focus: Pick{Invoice: "404"}}); !m.Implied {
		t.Errorf("a pronoun isn't marked as implied: %+v", m)
	}
	if m := Purchase("refund it", Context{Invoices: shop, Focus: Pick{Invoice: "999"}}); m.Outcome != Nothing {
		t.Errorf("a focus outside the records was used: %+v", m)
	}
}

func TestPurchaseChoosesAmongOffers(t *testing.T) {
	expect(t, Context{Offered: []Pick{{Invoice: "272"}, {Invoice: "46"}}}, map[string][]string{
		"whole 272":            {"the first one", "first", "the latest", "the 2025 one", "not the second one"},
		"whole 46":             {"the second one", "2", "2nd", "the older one", "46"},
		"whole 46 ?":           {"the last one"},
		"whole 404":            {"my last order"},
		"several 272 46":       {"both", "the first and the second"},
		"which invoice 272 46": {"the fifth one", "the other one"},
	})
	expect(t, Context{Offered: Purchase("Eruption", Context{Invoices: shop}).Picks}, map[string][]string{
		"lines 393[8002]":      {"the second one", "the last one", "8002", "the one from Debut"},
		"lines 393[8001 8002]": {"both of them"},
	})
	expect(t, Context{Offered: []Pick{{Invoice: "272"}, {Invoice: "46"}}, Focus: Pick{Invoice: "272"}}, map[string][]string{"whole 46": {"no, the other one"}})
}

func TestPurchaseReadsPrefixedIDs(t *testing.T) {
	c := Context{Invoices: []store.Invoice{invoice("INV-0042", "2025-01-01"), invoice("#1001", "2024-01-01")}}
	for text, want := range map[string]string{"inv-0042": "whole INV-0042", "order 42": "whole INV-0042", "1001": "whole #1001", "INV-0043": "not theirs 0043"} {
		if got := describe(Purchase(text, c)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzOnlyOwnRecords(f *testing.F) {
	for _, seed := range []string{"all but the 2nd one and 404", "'\"$.5 #", "\xff1st of may '24", "both 9005, 8001 or the other"} {
		f.Add(seed)
	}
	c := Context{shop, now, Pick{"404", []store.LineID{"9005"}}, []Pick{{Invoice: "46"}, {Invoice: "999"}, {"393", []store.LineID{"8001", "1"}}}}
	f.Fuzz(func(t *testing.T, text string) {
		checkOwn(t, text, c)
		Years(text, now)
		Amount(text, store.USD)
		Genre(text, genres)
		Plan(text, plans, "plus")
		Count(text)
		RequestID(text)
		Answer(text)
		Urgent(text)
	})
}

func checkOwn(t *testing.T, text string, c Context) {
	t.Helper()
	m := Purchase(text, c)
	if (len(m.Picks) == 0) != (m.Outcome == Nothing || m.Outcome == NotTheirs) || (m.Outcome == WhichInvoice || m.Outcome == WhichLines) && len(m.Picks) < 2 {
		t.Errorf("%q: the picks don't fit the outcome: %s", text, describe(m))
	}
	for _, p := range m.Picks {
		at := slices.IndexFunc(c.Invoices, func(v store.Invoice) bool { return v.ID == p.Invoice })
		if at < 0 || slices.ContainsFunc(p.Lines, func(id store.LineID) bool {
			return !slices.ContainsFunc(c.Invoices[at].Lines, func(l store.Line) bool { return l.ID == id })
		}) {
			t.Errorf("%q picks what isn't theirs: %s", text, describe(m))
		}
	}
}

func TestWordSaladPicksOnlyOwnRecords(t *testing.T) {
	salad := strings.Fields(`refund the my last first second other one ones both all but except not and or , . " 404 393 9005 999 2 # $ 1.99 So Cruel
		Eruption V2 songs song episodes fee order invoice March 2025 yesterday it are fine keep whole rest from`)
	random := rand.New(rand.NewPCG(1, 2))
	contexts := []Context{{Now: now}, {Invoices: shop, Now: now}, {shop, now, Pick{"404", []store.LineID{"9005"}}, []Pick{{Invoice: "46"}, {Invoice: "999"}, {Invoice: "404"}}}}
	for i := range 6000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(salad[random.IntN(len(salad))] + " ")
		}
		checkOwn(t, text.String(), contexts[i%len(contexts)])
	}
}

func BenchmarkPurchase(b *testing.B) {
	const text = "None of the episodes on 404 play, the songs are fine. "
	for _, text := range []string{text, strings.Repeat(text, 1200)} {
		b.Run(fmt.Sprint(len(text), "B"), func(b *testing.B) {
			for b.Loop() {
				Purchase(text, Context{Invoices: shop, Now: now})
			}
		})
	}
}
