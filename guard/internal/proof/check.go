package proof

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"countersign/store"
)

const (
	// maxLine is above the largest proposal with every character escaped.
	maxLine = 16 << 20
	// maxReceipt is the most records in a receipt, which is held in memory.
	maxReceipt = 100_000
)

// Checker takes the lines of one export or receipt in order.
type Checker struct {
	// Records is how many it has taken, and Size how many the checkpoint signs for.
	Records, Size int64
	// Receipt has a receipt's records. It is empty for an export.
	Receipt []store.Record

	key      string
	verifier note.Verifiers
	// peaks are the roots of an export's complete subtrees, the largest first.
	peaks []tlog.Hash
	// owed has, for each customer, the first record whose text is missing and not yet known to be erased.
	owed   map[store.CustomerID]int64
	proofs []Line
}

// NewChecker makes a checker that trusts only this key.
func NewChecker(publicKey string) (*Checker, error) {
	if strings.HasPrefix(publicKey, "PRIVATE+") {
		return nil, errors.New("that is the signing key, which must stay secret: give the public key that `console audit key` prints")
	}
	verifier, err := note.NewVerifier(publicKey)
	if err != nil {
		return nil, errors.New("that is not a public key: give the line that `console audit key` prints, or a file that has it")
	}
	return &Checker{key: publicKey, verifier: note.VerifierList(verifier), owed: map[store.CustomerID]int64{}}, nil
}

// Read checks a whole file.
func (c *Checker) Read(ctx context.Context, r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	ended, n := false, 0
	for lines.Scan() {
		n++
		text, err := bytes.TrimSpace(lines.Bytes()), ctx.Err()
		switch {
		case err != nil:
			return err
		case len(text) == 0:
		case ended:
			err = errors.New("it comes after the checkpoint, so nothing signs for it")
		case bytes.HasPrefix(text, []byte(`{"checkpoint":`)):
			var end End
			if ended = true; json.Unmarshal(text, &end) != nil {
				err = errors.New("the checkpoint is unreadable")
			} else if err := c.Finish(end); err != nil {
				return err
			}
		default:
			err = c.parse(text)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", n, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d is over %d MiB, which no record is", n+1, maxLine>>20)
	case err != nil:
		return err
	case !ended:
		return fmt.Errorf("it ends after %d lines with no checkpoint, so it is empty or was cut short", n)
	}
	return nil
}

// parse takes only the form that we write. JSON allows a key twice, and another reader might then show the copy that
// wasn't checked.
func (c *Checker) parse(text []byte) error {
	var line Line
	if json.Unmarshal(text, &line) != nil || !bytes.Equal(line.Bytes(), text) {
		return errors.New("it is not a line as `console audit export` or `prove` writes it, and reformatting breaks the hashes")
	}
	return c.Add(line)
}

// Add checks the next record.
func (c *Checker) Add(line Line) error {
	var record store.Record
	switch err := json.Unmarshal(line.Record, &record); {
	case err != nil:
		return fmt.Errorf("the record after %d others is unreadable", c.Records)
	case tlog.RecordHash(line.Record) != line.Hash:
		return fmt.Errorf("record %d was changed", record.N)
	case line.Side != nil && fmt.Sprintf("%x", sha256.Sum256(line.Side)) != string(record.Text):
		return fmt.Errorf("the text that record %d vouches for was changed", record.N)
	case c.Records > 0 && (line.Path != nil) != (c.Receipt != nil):
		return errors.New("it mixes the lines of an export and a receipt")
	}
	if c.Records++; line.Path == nil {
		return c.grow(record, line)
	}
	if c.Records > maxReceipt {
		return fmt.Errorf("it has over %d records, which no receipt has", maxReceipt)
	}
	c.Receipt, c.proofs = append(c.Receipt, record), append(c.proofs, Line{Hash: line.Hash, Path: line.Path})
	return nil
}

func (c *Checker) grow(record store.Record, line Line) error {
	if record.N != c.Records {
		return fmt.Errorf("record %d is missing or out of place: record %d stands there", c.Records, record.N)
	}
	if record.Type == store.EventErased {
		delete(c.owed, record.Customer)
	}
	if record.Text != "" && line.Side == nil && c.owed[record.Customer] == 0 {
		c.owed[record.Customer] = record.N
	}
	hash := line.Hash
	for range bits.TrailingZeros64(uint64(c.Records)) { //nolint:gosec // it counts up from 1
		last := len(c.peaks) - 1
		hash, c.peaks = tlog.NodeHash(c.peaks[last], hash), c.peaks[:last]
	}
	c.peaks = append(c.peaks, hash)
	return nil
}

// Finish checks the records against the signed checkpoint.
func (c *Checker) Finish(end End) error {
	tree, ok := c.tree(end.Checkpoint)
	if c.Size = tree.N; !ok || end.PublicKey != c.key {
		return errors.New("its checkpoint is not signed by this key: it was changed, or is from another store")
	}
	if c.Receipt != nil || end.Receipt != "" {
		return c.finishReceipt(tree, end.Receipt)
	}
	if c.Records != tree.N || c.Records == 0 {
		return fmt.Errorf("it has %d records and its checkpoint signs for %d: record %d is missing or added", c.Records, tree.N, min(c.Records, tree.N)+1)
	}
	root := c.peaks[len(c.peaks)-1]
	for _, peak := range slices.Backward(c.peaks[:len(c.peaks)-1]) {
		root = tlog.NodeHash(peak, root)
	}
	if root != tree.Hash {
		return fmt.Errorf("records 1 to %d are not the ones that were signed: one was changed along with its hash", tree.N)
	}
	if len(c.owed) > 0 {
		return fmt.Errorf("the text that record %d vouches for is missing, and no later record erases it", slices.Min(slices.Collect(maps.Values(c.owed))))
	}
	return nil
}

func (c *Checker) tree(checkpoint string) (tree tlog.Tree, ok bool) {
	lines := strings.Split(c.signed(checkpoint), "\n")
	if len(lines) < 3 {
		return tree, false
	}
	size, sizeErr := strconv.ParseInt(lines[1], 10, 64)
	root, rootErr := tlog.ParseHash(lines[2])
	return tlog.Tree{N: size, Hash: root}, sizeErr == nil && rootErr == nil
}

// signed is a note's text, or "" if the key didn't sign it.
func (c *Checker) signed(text string) string {
	opened, err := note.Open([]byte(text), c.verifier)
	if err != nil {
		return ""
	}
	return opened.Text
}

func (c *Checker) finishReceipt(tree tlog.Tree, statement string) error {
	var numbers []int64
	for i, record := range c.Receipt {
		if tlog.CheckRecord(c.proofs[i].Path, tree.N, tree.Hash, record.N-1, c.proofs[i].Hash) != nil {
			return fmt.Errorf("record %d is not in the trail that was signed", record.N)
		}
		numbers = append(numbers, record.N)
	}
	if numbers == nil || c.signed(statement) != Statement(c.Receipt[0].Action, tree, numbers) {
		return errors.New("its records are not the ones that the receipt was signed for: one was removed, added or moved")
	}
	return nil
}
