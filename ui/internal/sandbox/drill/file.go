package drill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/ui/internal/textfile"
)

const maxFile = 8 << 20

// Book is a set of cases, with the house rules that their answers follow.
type Book struct {
	Shop     fixtures.Shop `toml:"shop,omitempty"`
	Handbook []string      `toml:"handbook,omitempty"`
	Cases    []Case        `toml:"case"`
}

// Shipped returns the cases that come with the console for one demo shop.
func Shipped(shop fixtures.Shop) (book Book, err error) {
	book.Shop = shop
	pattern := "drills/*.toml"
	if shop == fixtures.Parcels {
		pattern = "drills/parcels/*.toml"
	}
	names, err := fs.Glob(fixtures.Drills, pattern)
	if err != nil {
		return book, err
	}
	for _, name := range names {
		text, err := fixtures.Drills.ReadFile(name)
		if err != nil {
			return book, err
		}
		if err := book.read(name, string(text)); err != nil {
			return book, err
		}
	}
	return book, nil
}

// ReadFile reads a trainer's file, whose shop is this one unless it names another. Its error has each mistake on a line,
// with its place.
func ReadFile(path string, shop fixtures.Shop) (book Book, err error) {
	book.Shop = shop
	if err = book.readFile(path); err == nil && len(book.Cases) == 0 {
		err = fmt.Errorf("%s has no cases: start each with [[case]], as `console drill example` shows", path)
	}
	return book, err
}

func (b *Book) readFile(path string) error {
	text, err := textfile.Read(path, maxFile)
	if err != nil {
		return err
	}
	return b.read(path, text)
}

// read adds a file's cases to the book.
func (b *Book) read(name, text string) error {
	file, err := textfile.TOML[Book](name, guard.Redact(text), "console drill example")
	if err != nil {
		return err
	}
	if file.Shop != "" {
		if file.Shop, err = fixtures.ParseShop(string(file.Shop)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(b.Cases) == 0 {
		b.Shop = cmp.Or(file.Shop, b.Shop)
	}
	var mistakes []error
	blocks := caseBlocks(text)
	for i, c := range file.Cases {
		l := linter{file: name, id: c.ID, block: block{first: 1}}
		if len(blocks) == len(file.Cases) {
			l.block = blocks[i]
		}
		c.Shop = cmp.Or(c.Shop, file.Shop, b.Shop)
		c.Place = fmt.Sprintf("%s:%d", name, l.block.first)
		if other, ok := b.find(c.ID); ok && c.ID != "" {
			l.fail("id", "its id is already used at %s", other.Place)
		}
		l.check(&c)
		b.Cases, mistakes = append(b.Cases, c), append(mistakes, l.mistakes...)
	}
	b.Handbook = append(b.Handbook, file.Handbook...)
	return errors.Join(mistakes...)
}

func (b Book) find(id string) (Case, bool) {
	for _, c := range b.Cases {
		if spelt(c.ID) == spelt(id) {
			return c, true
		}
	}
	return Case{}, false
}

// block is the lines of one case in its file.
type block struct {
	first int
	lines []string
}

var caseHeader = regexp.MustCompile(`^\s*\[\[\s*case\s*\]\]`)

func caseBlocks(text string) (blocks []block) {
	for i, line := range strings.Split(text, "\n") {
		if caseHeader.MatchString(line) {
			blocks = append(blocks, block{first: i + 1})
		}
		if last := len(blocks) - 1; last >= 0 {
			blocks[last].lines = append(blocks[last].lines, line)
		}
	}
	return blocks
}

// lineOf finds where a field such as answer.reasons is written, or else as much of its path as is.
func (b block) lineOf(path string) int {
	at := 0
	for field := range strings.SplitSeq(path, ".") {
		written := regexp.MustCompile(`(^|[{,.])\s*` + regexp.QuoteMeta(field) + `\s*[=.\]]`)
		for i := at; i < len(b.lines); i++ {
			if written.MatchString(b.lines[i]) {
				at = i
				break
			}
		}
	}
	return b.first + at
}
