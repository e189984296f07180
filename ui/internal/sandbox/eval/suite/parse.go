package suite

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"countersign/ui/internal/textfile"
)

type file struct {
	Shop Text `toml:"shop"`
	// Words are lists of alternatives, which a fact names as @name.
	Words map[string]string `toml:"words"`
	Cases []Case            `toml:"case"`
}

// Parse reads a file of cases. Its error has each mistake on a line, with its place in the file called name.
func Parse(name, text string) ([]Case, error) {
	f, err := textfile.TOML[file](name, text, "console eval --help")
	if err != nil {
		return nil, err
	}
	if len(f.Cases) == 0 {
		return nil, fmt.Errorf("%s has no cases: start each with [[case]]", name)
	}
	var mistakes []error
	lines, taken := headerLines(text), map[Text]string{}
	for i := range f.Cases {
		c := &f.Cases[i]
		c.Shop, c.Place = f.Shop, fmt.Sprintf("%s, case %d", name, i+1)
		if len(lines) == len(f.Cases) {
			c.Place = fmt.Sprintf("%s:%d", name, lines[i])
		}
		l := linter{words: f.Words, place: fmt.Sprintf("%s: case %q", c.Place, c.ID)}
		if first, ok := taken[c.ID]; ok && c.ID != "" {
			l.fail("its id is already used at %s", first)
		}
		taken[c.ID] = c.Place
		l.check(c)
		mistakes = append(mistakes, l.mistakes...)
	}
	if mistakes != nil {
		return nil, errors.Join(mistakes...)
	}
	return f.Cases, nil
}

var header = regexp.MustCompile(`^\s*\[\[\s*case\s*\]\]`)

func headerLines(text string) (lines []int) {
	for i, line := range strings.Split(text, "\n") {
		if header.MatchString(line) {
			lines = append(lines, i+1)
		}
	}
	return lines
}
