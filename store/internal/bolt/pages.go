package bolt

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"sort"
	"unsafe"

	"go.etcd.io/bbolt"
)

// The layout of a page in bbolt's format 2.
const (
	pageHeader, element, tableHeader = 16, 16, 16
	branchPage, leafPage             = 1, 2
	holdsTable                       = 1
	freelistInMeta                   = 48
	// maxDepth is far more than any tree that fits on a disk has.
	maxDepth = 64
)

// pages looks at each page just before bbolt does. Most damage makes bbolt panic, which can be recovered from. But it
// follows a page that leads back to itself, and frees as many pages as a header claims, until memory runs out.
type pages struct {
	file []byte
	size int
	// measured is nil in a read. A write copies and frees whole pages, so it checks every length in them, once.
	measured map[uint64]bool
}

type page []byte

func (p page) u16(at int) int     { return int(binary.NativeEndian.Uint16(p[at:])) }
func (p page) u32(at int) int     { return int(binary.NativeEndian.Uint32(p[at:])) }
func (p page) u64(at int) uint64  { return binary.NativeEndian.Uint64(p[at:]) }
func (p page) kind() int          { return p.u16(8) }
func (p page) count() int         { return p.u16(10) }
func (p page) overflow() int      { return p.u32(12) }
func (p page) child(i int) uint64 { return p.u64(pageHeader + i*element + 8) }

// firstKey is the lowest key under a branch's child.
func (p page) firstKey(i int) []byte {
	at := pageHeader + i*element
	start, size := at+p.u32(at), p.u32(at+4)
	require(start+size <= len(p), "a key is outside its page")
	return p[start : start+size]
}

// used is the length of a page whose rows follow one another as they should.
func (p page) used() int {
	end := pageHeader + p.count()*element
	require(end <= len(p), "a page has more rows than fit")
	for at := pageHeader; at < pageHeader+p.count()*element; at += element {
		start, key, value := at+p.u32(at), p.u32(at+4), 0
		if p.kind() == leafPage {
			start, key, value = at+p.u32(at+4), p.u32(at+8), p.u32(at+12)
		}
		require(start == end && start+key+value <= len(p), "a row is outside its page")
		if end += key + value; p.kind() == leafPage && p.u32(at) == holdsTable {
			p[start+key : end].checkTable()
		}
	}
	return end
}

// checkTable checks a row of the list of tables. A small table has no root, and its one page is in the row.
func (p page) checkTable() {
	require(len(p) >= tableHeader, "a table has no header")
	if inline := p[tableHeader:]; p.u64(0) == 0 {
		require(len(inline) >= pageHeader && inline.kind() == leafPage && inline.used() == len(inline), "a small table is garbled")
	}
}

func require(sound bool, otherwise impossible) {
	if !sound {
		panic(otherwise)
	}
}

func pagesOf(tx *bbolt.Tx) pages {
	info := tx.DB().Info()
	p := pages{file: unsafe.Slice(*(**byte)(unsafe.Pointer(&info.Data)), tx.Size()), size: info.PageSize} //nolint:gosec // it is mapped until the commit
	if tx.Writable() {
		p.measured = map[uint64]bool{}
		p.at(page(p.file[(tx.ID()-1)%2*p.size:]).u64(freelistInMeta))
	}
	p.checkTables(uint64(tx.Cursor().Bucket().Root()), 0)
	return p
}

func (p pages) at(id uint64) page {
	if id < uint64(len(p.file)/p.size) { //nolint:gosec // both are positive
		found := page(p.file[int(id)*p.size:]) //nolint:gosec // it is within the file
		if length := (found.overflow() + 1) * p.size; length <= len(found) {
			return found[:length]
		}
	}
	panic(impossible(fmt.Sprintf("page %d is not within the file", id)))
}

func (p pages) node(id uint64, depth int) page {
	found := p.at(id)
	require(depth < maxDepth, "its pages lead round in a circle")
	require(found.kind() == leafPage || found.kind() == branchPage && found.count() > 0 && pageHeader+found.count()*element <= len(found), "a page is garbled")
	if p.measured != nil && !p.measured[id] {
		require(found.used() > len(found)-p.size, "a page claims the one after it")
		p.measured[id] = true
	}
	return found
}

// checkTables checks the whole list of tables, which is a few pages.
func (p pages) checkTables(id uint64, depth int) {
	found := p.node(id, depth)
	found.used()
	for i := 0; found.kind() == branchPage && i < found.count(); i++ {
		p.checkTables(found.child(i), depth+1)
	}
}

// path checks the pages down to key's leaf or, backward, to the leaf of whatever comes before key. It returns the key
// that leads to the next leaf in that direction, or nil at the end.
func (p pages) path(table *bbolt.Bucket, key []byte, backward bool) (onward []byte) {
	for id, depth := uint64(table.Root()), 0; id != 0; depth++ {
		found := p.node(id, depth)
		if found.kind() == leafPage {
			break
		}
		i := max(0, sort.Search(found.count(), func(i int) bool {
			order := bytes.Compare(found.firstKey(i), key)
			return order > 0 || backward && order == 0
		})-1)
		if id = found.child(i); backward && i > 0 {
			onward = found.firstKey(i)
		} else if !backward && i+1 < found.count() {
			onward = found.firstKey(i + 1)
		}
	}
	return onward
}

// scout checks key's leaf and the next. Told each key that a cursor then reaches, it stays a leaf ahead.
func (p pages) scout(table *bbolt.Bucket, key []byte, backward bool) (reached func(key []byte)) {
	var edge []byte
	onward := p.path(table, key, backward)
	advance := func() {
		if edge = onward; edge != nil {
			onward = p.path(table, edge, backward)
		}
	}
	advance()
	return func(key []byte) {
		if edge != nil && bytes.Compare(key, edge) < 0 == backward {
			advance()
		}
	}
}
