package eval

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"countersign/ui/internal/view"
)

// page is Markdown that also reads well unrendered, in a terminal.
type page struct{ text strings.Builder }

func (p *page) String() string { return p.text.String() }

func (p *page) paragraph(format string, args ...any) {
	if p.text.Len() > 0 {
		p.text.WriteString("\n")
	}
	p.line(format, args...)
}

func (p *page) line(format string, args ...any) {
	p.text.WriteString(fmt.Sprintf(format, args...) + "\n")
}

// table takes its header as the first row.
func (p *page) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	p.text.WriteString("\n")
	for n, row := range rows {
		for i, cell := range row {
			p.text.WriteString("| " + cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+1))
		}
		p.line("|")
		if n == 0 {
			for _, width := range widths {
				p.text.WriteString("|" + strings.Repeat("-", width+2))
			}
			p.line("|")
		}
	}
}

var inert = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`, "`", "\\`")

// quoted keeps a customer's or a model's text from becoming a heading, a link or HTML.
func quoted[T ~string](text T) string { return inert.Replace(view.Line(string(text))) }
