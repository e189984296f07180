package resolve

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"countersign/store"
)

func publicData(t *testing.T, path string) []byte {
	t.Helper()
	dir := os.Getenv("CONSOLE_TEST_DATA")
	if dir == "" {
		t.Skip("CONSOLE_TEST_DATA is unset, so the public data was not tried")
	}
	data, err := os.ReadFile(filepath.Join(dir, path))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// chinook is each customer's invoices, newest first.
func chinook(t *testing.T) [][]store.Invoice {
	t.Helper()
	type row struct {
		CustomerID, InvoiceID, InvoiceLineID, TrackID, AlbumID, ArtistID, GenreID int
		Name, Title, InvoiceDate                                                  string
	}
	var tables map[string][]row
	if err := json.Unmarshal(publicData(t, "chinook/ChinookData.json"), &tables); err != nil {
		t.Fatal(err)
	}
	lines := map[int][]store.Line{}
	for _, l := range tables["InvoiceLine"] { // Chinook's ids count from 1 without gaps
		track := tables["Track"][l.TrackID-1]
		album := tables["Album"][track.AlbumID-1]
		lines[l.InvoiceID] = append(lines[l.InvoiceID], song(store.LineID(strconv.Itoa(l.InvoiceLineID)), track.Name,
			tables["Artist"][album.ArtistID-1].Name, album.Title, tables["Genre"][track.GenreID-1].Name))
	}
	customers := make([][]store.Invoice, len(tables["Customer"]))
	for _, v := range slices.Backward(tables["Invoice"]) {
		customers[v.CustomerID-1] = append(customers[v.CustomerID-1], invoice(strconv.Itoa(v.InvoiceID), v.InvoiceDate[:10], lines[v.InvoiceID]...))
	}
	return customers
}

func TestChinookTitlesAreFound(t *testing.T) {
	customers := chinook(t)
	for style, write := range map[string]func(string) string{
		"quoted":     func(title string) string { return `Please refund "` + title + `"` },
		"as printed": func(title string) string { return "I'd like a refund for " + title + ", it skips" },
		"plain":      func(title string) string { return "refund " + strings.ToLower(fold(title)) },
		"misspelt":   func(title string) string { return "refund " + dropLetter(strings.ToLower(title)) },
	} {
		var all, found, wrong int
		for _, invoices := range customers {
			for _, v := range invoices {
				for _, line := range v.Lines {
					m := Purchase(write(line.Title), Context{Invoices: invoices, Now: now})
					hit := slices.ContainsFunc(m.Picks, func(p Pick) bool {
						return p.Invoice == v.ID && (slices.Equal(p.Lines, []store.LineID{line.ID}) || len(v.Lines) == 1)
					})
					switch all++; {
					case hit && m.Outcome != Several:
						found++
					case !m.Guess && (m.Outcome == Whole || m.Outcome == Lines || m.Outcome == Several):
						wrong++
						t.Logf("%q: %s", write(line.Title), describe(m))
					}
				}
			}
		}
		t.Logf("%s: %d of %d found, %d firmly wrong", style, found, all, wrong)
		if found*100 < all*90 || wrong*200 > all {
			t.Errorf("%s: want 90%% found and at most 0.5%% firmly wrong", style)
		}
	}
}

// dropLetter takes the middle letter out of the longest word, if that has five or more.
func dropLetter(title string) string {
	longest := []rune(slices.MaxFunc(strings.Fields(title), func(a, b string) int { return len(a) - len(b) }))
	if len(longest) < 5 {
		return title
	}
	return strings.Replace(title, string(longest), string(longest[:len(longest)/2])+string(longest[len(longest)/2+1:]), 1)
}

func TestOrdinaryRequestsHitNoTitle(t *testing.T) {
	customers := chinook(t)
	var all, guessed, firm int
	for _, file := range []string{"bitext", "banking77", "nlupp", "clinc150"} {
		for i, row := range strings.Split(string(publicData(t, "utterances/"+file+".tsv")), "\n")[1:] {
			text, _, _ := strings.Cut(row, "\t")
			for c := i % 20; c < len(customers); c += 20 {
				all++
				r := read(text, Context{Invoices: customers[c], Now: now})
				at := slices.IndexFunc(r.mentions, func(m mention) bool { return (m.basis == byTitle || m.basis == byGroup) && !m.unknown })
				if at < 0 {
					continue
				}
				if m := r.mentions[at]; m.guess {
					guessed++
				} else {
					firm++
				}
				t.Logf("%q in %q", r.ws[r.mentions[at].from:r.mentions[at].to], text)
			}
		}
	}
	t.Logf("%d readings: %d firm hits, %d guesses", all, firm, guessed)
	if firm*1000 > all || guessed*200 > all {
		t.Error("want at most 0.1% firm hits and 0.5% guesses")
	}
}
