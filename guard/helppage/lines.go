package helppage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// role is what a line is to the page.
type role int

const (
	prose role = iota
	title      // a first-level heading, which ends a topic and starts none
	heading
	phrase
	hidden // a comment, or the underline of a heading
)

// line is a line of the page without its marks.
type line struct {
	role role
	text string
}

var (
	lineEnd   = regexp.MustCompile(`\r\n|\r|\n`)
	hashes    = regexp.MustCompile(`^(?:(##)([^#].*)?|(#)(?:[\s\p{Zs}](.*))?)$`)
	trimmings = regexp.MustCompile(`\s+#+$|\s*\{#[^}]*\}$`)
	rule      = regexp.MustCompile(`^(?:-{3,}|\*{3,}|_{3,})$`)
)

func split(text string) []string { return lineEnd.Split(strings.TrimPrefix(text, "\ufeff"), -1) }

// scan gives each line its role. In a code fence or a comment, a mark is only text.
func scan(text string) (lines []line, err error) {
	var (
		fence     string
		inComment bool
		opened    int
	)
	for i, raw := range split(text) {
		if strings.ContainsFunc(raw, unreadable) {
			return nil, Mistake{i + 1, "this isn't UTF-8 text: save the page as plain text or Markdown, in UTF-8"}
		}
		bare := strings.TrimSpace(raw)
		switch {
		case fence != "":
			if strings.HasPrefix(bare, fence) {
				fence = ""
			}
			lines = append(lines, line{prose, raw})
		case !inComment && opensFence(bare):
			fence, opened = bare[:3], i+1
			lines = append(lines, line{prose, raw})
		default:
			if !inComment {
				opened = i + 1
			}
			wasInComment := inComment
			raw, inComment = uncomment(raw, inComment)
			if strings.TrimSpace(raw) == "" && (bare != "" || wasInComment) {
				lines = append(lines, line{role: hidden})
			} else {
				lines = append(lines, mark(raw))
			}
		}
	}
	switch {
	case fence != "":
		return nil, Mistake{opened, "this code block never ends: close it with " + fence}
	case inComment:
		return nil, Mistake{opened, "this comment never ends: close it with -->"}
	}
	return underlined(lines), nil
}

func unreadable(r rune) bool {
	return r == unicode.ReplacementChar || unicode.IsControl(r) && !unicode.IsSpace(r)
}

func opensFence(bare string) bool {
	return strings.HasPrefix(bare, "~~~") || strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`")
}

// uncomment takes out the owner's notes to themselves, which no reader of the Markdown would see.
func uncomment(raw string, inComment bool) (shown string, stillIn bool) {
	var kept strings.Builder
	for found := true; found; {
		if inComment {
			_, raw, found = strings.Cut(raw, "-->")
		} else {
			var before string
			before, raw, found = strings.Cut(raw, "<!--")
			kept.WriteString(before)
		}
		inComment = inComment != found
	}
	return kept.String(), inComment
}

func mark(raw string) line {
	bare := strings.TrimSpace(raw)
	if quoted, ok := strings.CutPrefix(bare, ">"); ok {
		return line{phrase, oneLine(quoted)}
	}
	switch match := hashes.FindStringSubmatch(bare); {
	case match == nil:
		return line{prose, strings.TrimRightFunc(raw, unicode.IsSpace)}
	case match[1] != "":
		return line{heading, headingText(match[2])}
	default:
		return line{role: title}
	}
}

// headingText drops what editors put round a heading: closing hashes, an anchor, bold or italics.
func headingText(text string) string {
	text = trimmings.ReplaceAllString(oneLine(text), "")
	for _, emphasis := range []string{"**", "__", "*", "_"} {
		inner, opens := strings.CutPrefix(text, emphasis)
		if inner, closes := strings.CutSuffix(inner, emphasis); opens && closes && !strings.Contains(inner, emphasis) {
			text = strings.TrimSpace(inner)
		}
	}
	return text
}

// underlined reads Markdown's other way of writing a heading, with a line of dashes under it. On a page that has ##
// headings, dashes are only a rule between topics.
func underlined(lines []line) []line {
	if slices.ContainsFunc(lines, func(l line) bool { return l.role == heading }) {
		return lines
	}
	for i := 1; i < len(lines); i++ {
		above, under := lines[i-1], strings.TrimSpace(lines[i].text)
		alone := i == 1 || lines[i-2].text == ""
		if alone && above.role == prose && above.text != "" && len(under) > 1 && strings.Trim(under, "-") == "" {
			lines[i-1], lines[i] = line{heading, headingText(above.text)}, line{role: hidden}
		}
	}
	return lines
}
