package shopify

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// addressInput is Shopify's MailingAddressInput. Empty fields are sent too, so that nothing of the old address stays.
type addressInput struct {
	FirstName    string `json:"firstName"`
	LastName     string `json:"lastName"`
	Phone        string `json:"phone,omitempty"`
	Company      string `json:"company"`
	Address1     string `json:"address1"`
	Address2     string `json:"address2"`
	City         string `json:"city"`
	ProvinceCode string `json:"provinceCode,omitempty"`
	Zip          string `json:"zip"`
	CountryCode  string `json:"countryCode"`
}

func (a addressInput) same(b address) bool {
	return slices.EqualFunc(
		[]string{a.Address1, a.Address2, a.City, a.ProvinceCode, a.Zip, a.CountryCode},
		[]string{b.Address1, b.Address2, b.City, b.ProvinceCode, b.Zip, b.CountryCodeV2}, strings.EqualFold)
}

// postcodes has the shape of each country's, where it is more than four to six digits.
var postcodes = map[string]string{
	"US": `\d{5}(?:-\d{4})?`, "CA": `[A-Z]\d[A-Z] ?\d[A-Z]\d`, "GB": `[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}`,
	"IE": `[A-Z]\d[\dW] ?[A-Z\d]{4}`, "NL": `\d{4} ?[A-Z]{2}`, "SE": `\d{3} ?\d{2}`, "CZ": `\d{3} ?\d{2}`,
	"PL": `\d{2}-\d{3}`, "PT": `\d{4}-\d{3}`, "JP": `\d{3}-\d{4}`, "BR": `\d{5}-?\d{3}`,
}

var otherNames = map[string][]string{
	"US": {"USA", "U.S.A", "U.S", "United States of America"},
	"GB": {"UK", "U.K", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"},
}

// provinces has the codes for the countries whose addresses most often spell a province out.
var provinces = map[string]string{
	"US": "AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware," +
		"DC District of Columbia,FL Florida,GA Georgia,HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas," +
		"KY Kentucky,LA Louisiana,ME Maine,MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi," +
		"MO Missouri,MT Montana,NE Nebraska,NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York," +
		"NC North Carolina,ND North Dakota,OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,PR Puerto Rico,RI Rhode Island," +
		"SC South Carolina,SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,WV West Virginia,VA Virginia," +
		"WA Washington,WI Wisconsin,WY Wyoming",
	"CA": "AB Alberta,BC British Columbia,MB Manitoba,NB New Brunswick,NL Newfoundland and Labrador," +
		"NT Northwest Territories,NS Nova Scotia,NU Nunavut,ON Ontario,PE Prince Edward Island,QC Quebec," +
		"SK Saskatchewan,YT Yukon",
	"AU": "ACT Australian Capital Territory,NSW New South Wales,NT Northern Territory,QLD Queensland," +
		"SA South Australia,TAS Tasmania,VIC Victoria,WA Western Australia",
}

// unit is a flat or suite, written apart from its street.
var unit = regexp.MustCompile(`(?i)^(?:#|(?:apt|apartment|flat|unit|suite|ste|floor|room|building)\b)`)

// parseAddress takes a customer's one line apart: a street, perhaps a flat, then a town with its province and postcode,
// in the old address's country. A wrong guess would lose a parcel, so anything else is an error, which quotes none of it.
func parseAddress(text string, old address) (addressInput, error) {
	to := addressInput{FirstName: old.FirstName, LastName: old.LastName, Phone: old.Phone, CountryCode: old.CountryCodeV2}
	parts := strings.FieldsFunc(strings.TrimRight(text, ". \n"), func(r rune) bool { return r == ',' || r == ';' || r == '\n' })
	for i := range parts {
		parts[i] = strings.Join(strings.Fields(parts[i]), " ")
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) > 0 && strings.EqualFold(parts[0], old.Name) {
		parts = parts[1:]
	}
	parts, _ = cutEnd(parts, append([]string{old.Country, old.CountryCodeV2}, otherNames[old.CountryCodeV2]...)...)
	if len(parts) < 2 {
		return to, errors.New("has no comma between its street and its town")
	}
	if parts, to.Zip = cutPostcode(parts, old.CountryCodeV2); to.Zip == "" {
		return to, errors.New("doesn't end with a postcode of the order's country")
	}
	// Shopify keeps a province for British addresses, and works it out from the postcode.
	if old.ProvinceCode != "" && old.CountryCodeV2 != "GB" {
		if parts, to.ProvinceCode = cutProvince(parts, old); to.ProvinceCode == "" {
			return to, errors.New("names no state or province that is known here")
		}
	}
	if len(parts) < 2 || hasDigit(parts[len(parts)-1]) {
		return to, errors.New("has no town that can be told from its street")
	}
	to.City, parts = parts[len(parts)-1], parts[:len(parts)-1]
	if len(parts) == 2 && unit.MatchString(parts[0]) {
		parts[0], parts[1] = parts[1], parts[0]
	}
	if !hasDigit(parts[0]) || len(parts) > 2 || len(parts) == 2 && !unit.MatchString(parts[1]) {
		return to, errors.New("has more than a numbered street and a flat before its town")
	}
	to.Address1, to.Address2 = parts[0], strings.Join(parts[1:], "")
	return to, nil
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// cutEnd takes the first of some words that the address ends with off it.
func cutEnd(parts []string, endings ...string) (rest []string, found bool) {
	if len(parts) == 0 {
		return parts, false
	}
	last := " " + parts[len(parts)-1]
	for _, ending := range endings {
		if at := len(last) - len(ending) - 1; ending != "" && at >= 0 && strings.EqualFold(last[at:], " "+ending) {
			return replaceLast(parts, last[:at]), true
		}
	}
	return parts, false
}

func replaceLast(parts []string, with string) []string {
	parts = slices.Clone(parts[:len(parts)-1])
	if with = strings.TrimSpace(with); with != "" {
		parts = append(parts, with)
	}
	return parts
}

// cutPostcode finds it at the very end or, where that is the custom, just before a town of one word. More words
// may be another country, or a remark.
func cutPostcode(parts []string, country string) (rest []string, postcode string) {
	shape := cmp.Or(postcodes[country], `\d{4,6}`)
	last := parts[len(parts)-1]
	if found := regexp.MustCompile(`(?i)^(|.* )(` + shape + `)$`).FindStringSubmatch(last); found != nil {
		return replaceLast(parts, found[1]), strings.ToUpper(found[2])
	}
	townLast := provinces[country] == "" && country != "GB" && country != "IE"
	if found := regexp.MustCompile(`(?i)^(` + shape + `) (\S+)$`).FindStringSubmatch(last); found != nil && townLast {
		return replaceLast(parts, found[2]), strings.ToUpper(found[1])
	}
	return parts, ""
}

func cutProvince(parts []string, old address) (rest []string, code string) {
	known := cmp.Or(provinces[old.CountryCodeV2], old.ProvinceCode+" "+old.Province)
	for province := range strings.SplitSeq(known, ",") {
		code, name, _ := strings.Cut(province, " ")
		if rest, found := cutEnd(parts, code, name); found {
			return rest, code
		}
	}
	return parts, ""
}
