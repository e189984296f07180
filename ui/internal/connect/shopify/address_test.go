package shopify

import (
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	old := map[string]address{
		"US": {Name: "Ada Moss", Country: "United States", CountryCodeV2: "US", Province: "Oregon", ProvinceCode: "OR"},
		"CA": {Country: "Canada", CountryCodeV2: "CA", Province: "Ontario", ProvinceCode: "ON"},
		"GB": {Country: "United Kingdom", CountryCodeV2: "GB", Province: "England", ProvinceCode: "ENG"},
		"DE": {Country: "Germany", CountryCodeV2: "DE"},
		"NL": {Country: "Netherlands", CountryCodeV2: "NL"},
		"AU": {Country: "Australia", CountryCodeV2: "AU", Province: "Victoria", ProvinceCode: "VIC"},
	}
	for _, test := range []struct{ country, text, want string }{
		{"US", "9 Elm St, Salem, OR 97301", "9 Elm St||Salem|OR|97301"},
		{"US", "Ada Moss\n9 Elm St\nApt 4\nSalem or 97301-1234\nUSA.", "9 Elm St|Apt 4|Salem|OR|97301-1234"},
		{"US", "Suite 2, 10 Kanawha Blvd, Charleston, West Virginia, 25301, United States", "10 Kanawha Blvd|Suite 2|Charleston|WV|25301"},
		{"US", "1 Main St, New York, New York 10001", "1 Main St||New York|NY|10001"},
		{"US", "1 First St, Washington, DC 20001", "1 First St||Washington|DC|20001"},
		{"CA", "5 Rue Ste-Anne, Montréal, QC h2x 1y4, Canada", "5 Rue Ste-Anne||Montréal|QC|H2X 1Y4"},
		{"GB", "Flat 2, 14 Mill Lane, Leeds LS1 4AB, UK", "14 Mill Lane|Flat 2|Leeds||LS1 4AB"},
		{"DE", "Lindenstraße 7, 10969 Berlin", "Lindenstraße 7||Berlin||10969"},
		{"NL", "Kade 3, 1012 AB Amsterdam, Netherlands", "Kade 3||Amsterdam||1012 AB"},
		{"AU", "8 Bay Rd, Manly NSW 2095", "8 Bay Rd||Manly|NSW|2095"},

		// Each of these is left for a person.
		{"US", "", ""},
		{"US", "my office", ""},
		{"US", "9 Elm St Salem OR 97301", ""},
		{"US", "9 Elm St, Salem", ""},
		{"US", "9 Elm St, Salem 97301", ""},
		{"US", "9 Elm St, OR 97301", ""},
		{"US", "9 Elm St, Apt 4, OR 97301", ""},
		{"US", "1 Main St, New York 10001", ""},
		{"US", "Bo Chen, 9 Elm St, Salem, OR 97301", ""},
		{"US", "Lindenstraße 7, 10969 Berlin", ""},
		{"US", "9 Elm St, Salem, OR 97301, and ring the bell", ""},
		{"DE", "5 Rue Haute, 75001 Paris, France", ""},
		{"DE", "5 Rue Haute, 75001 Paris France", ""},
		{"DE", "Lindenstraße 7, 10969 Berlin and please ring the bell", ""},
	} {
		to, err := parseAddress(test.text, old[test.country])
		got := strings.Join([]string{to.Address1, to.Address2, to.City, to.ProvinceCode, to.Zip}, "|")
		if err != nil {
			got = ""
		}
		if got != test.want {
			t.Errorf("%q in %s: got %q (%v), want %q", test.text, test.country, got, err, test.want)
		}
	}
}
