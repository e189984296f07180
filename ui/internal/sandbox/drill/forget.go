package drill

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/textfile"
)

// Forget removes from the training folder that [FindHome] finds the cases that were made from a customer's holds, since
// they quote that customer. It returns how many there were.
func Forget(ctx context.Context, gate *guard.Gate, customer store.CustomerID) (int, error) {
	home, err := FindHome()
	if err != nil {
		return 0, err
	}
	return home.Forget(ctx, gate, customer)
}

// Forget removes the cases that were made from a customer's holds. The rest of the file stays as it was written.
func (h Home) Forget(ctx context.Context, gate *guard.Gate, customer store.CustomerID) (removed int, err error) {
	if _, err := os.Stat(h.CaseFile()); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	theirs := map[string]bool{}
	for action, err := range gate.Actions() {
		if err != nil {
			return 0, err
		}
		if action.Customer == customer {
			theirs[sourceOf(gate, action.Action)] = true
		}
	}
	lock, err := h.lock(ctx)
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	text, err := textfile.Read(h.CaseFile(), maxFile)
	if err != nil {
		return 0, err
	}
	if text, removed = without(text, theirs); removed == 0 {
		return 0, nil
	}
	draft := h.CaseFile() + ".new"
	if err := os.WriteFile(draft, []byte(text), 0o600); err != nil {
		return 0, err
	}
	return removed, os.Rename(draft, h.CaseFile())
}

var sourceField = regexp.MustCompile(`(?m)^\s*source\s*=\s*['"](\w+)['"]`)

// without cuts cases out of a file's text, by their sources. It works on lines, so a mistake elsewhere doesn't stop it.
func without(text string, sources map[string]bool) (_ string, removed int) {
	lines := strings.Split(text, "\n")
	for _, b := range slices.Backward(caseBlocks(text)) {
		if match := sourceField.FindStringSubmatch(strings.Join(b.lines, "\n")); match == nil || !sources[match[1]] {
			continue
		}
		own := len(b.lines)
		for strings.HasPrefix(b.lines[own-1], "#") { // these are about the next case
			own--
		}
		lines, removed = slices.Delete(lines, b.first-1, b.first-1+own), removed+1
	}
	return strings.Join(lines, "\n"), removed
}
