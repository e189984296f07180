package suite

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type file struct {
	// Words are lists of alternatives, which a fact names as @name.
	Words map[string]string `toml:"words"`
	Cases []Case            `toml:"case"`
}

// Parse reads a file of cases. Its error has each mistake on a line, with its place in the file called name.
func Parse(name, text string) ([]Case, error) {
	var f file
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&f); err != nil {
		return nil, placed(name, err)
	}
	if len(f.Cases) == 0 {
		return nil, fmt.Errorf("%s has no cases: start each with [[case]]", name)
	}
	var mistakes []error
	lines, taken := headerLines(text), map[Text]string{}
	for i := range f.Cases {
		c := &f.Cases[i]
		c.Place = fmt.Sprintf("%s, case %d", name, i+1)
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

func placed(name string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var mistakes []error
		for _, field := range unknown.Errors {
			line, _ := field.Position()
			key := field.Key()
			mistakes = append(mistakes, fmt.Errorf("%s:%d: there is no field %q here: `console eval --help` shows the format",
				name, line, key[len(key)-1]))
		}
		return errors.Join(mistakes...)
	}
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	line, _ := syntax.Position()
	cause := strings.TrimPrefix(syntax.Error(), "toml: ")
	if strings.HasPrefix(cause, "cannot decode") { // the rest of it names Go types
		cause = `this value is of the wrong sort: write text as "…", and a list as ["…"]`
	}
	return fmt.Errorf("%s:%d: %s", name, line, cause)
}
