package shopfile

import (
	"encoding/binary"
	"strings"
)

// packedRows keeps a file's rows in little more room than their distinct text takes. An order's rows may be anywhere in
// the file, and any of them may name the currency, so none can be parsed until all have been read.
type packedRows struct {
	// blocks hold each row as its number of cells and then, for each, its field and either its text or its place in words.
	blocks []*strings.Builder
	rows   []packedRow
	// words has one copy of each value that may come again, such as an item's name or price.
	words  []string
	places map[string]int
	faults map[int32]error
	buffer []byte
}

type packedRow struct {
	block, offset, line, section int32
	// next is the next row of the same order, or 0.
	next int32
}

const (
	blockSize = 256 << 10
	maxWords  = 1 << 16
)

// add returns the row's number.
func (p *packedRows) add(r *row) int32 {
	packed := p.buffer[:0]
	packed = append(packed, 0)
	for f, cell := range r.cells[:unread+1] {
		if cell == "" {
			continue
		}
		packed[0]++
		packed = append(packed, byte(f))
		if place, ok := p.place(field(f), cell); ok {
			packed = binary.AppendVarint(packed, int64(-place))
		} else {
			packed = append(binary.AppendVarint(packed, int64(len(cell))), cell...)
		}
	}
	p.buffer = packed
	if last := len(p.blocks) - 1; last < 0 || p.blocks[last].Len()+len(packed) > blockSize {
		p.blocks = append(p.blocks, &strings.Builder{})
	}
	block, n := p.blocks[len(p.blocks)-1], int32(len(p.rows)) //nolint:gosec // maxRows and maxLine keep all of these small
	if len(p.blocks) > 1 && block.Len() == 0 {
		block.Grow(blockSize)
	}
	p.rows = append(p.rows, packedRow{int32(len(p.blocks) - 1), int32(block.Len()), int32(r.line), int32(r.section), 0}) //nolint:gosec // likewise
	block.Write(packed)
	if r.fault != nil {
		p.faults[n] = r.fault
	}
	return n
}

func (p *packedRows) place(f field, cell string) (int, bool) {
	if identifying[f] || f == date || f == paidAt || f == fulfilledAt {
		return 0, false
	}
	place, ok := p.places[cell]
	if !ok && len(p.words) < maxWords {
		place, ok, cell = len(p.words), true, strings.Clone(cell)
		p.words, p.places[cell] = append(p.words, cell), place
	}
	return place, ok
}

// unpack gives a row whose cells share the packed text.
func (p *packedRows) unpack(n int32, into *row) {
	at := p.rows[n]
	*into = row{line: int(at.line), section: int(at.section), fault: p.faults[n]}
	text := p.blocks[at.block].String()[at.offset:]
	count, text := text[0], text[1:]
	for range count {
		f := text[0]
		size, width := binary.Varint([]byte(text[1:min(len(text), 1+binary.MaxVarintLen32)]))
		if text = text[1+width:]; size <= 0 {
			into.cells[f] = p.words[-size]
		} else {
			into.cells[f], text = text[:size], text[size:]
		}
	}
}
