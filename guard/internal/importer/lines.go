package importer

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/store"
)

// likenesses are the ways of telling that a line is one that the order had, the surest first. An empty key tells nothing.
var likenesses = []func(store.Line) string{
	func(l store.Line) string { return l.PlatformID },
	func(l store.Line) string { return fmt.Sprint(l.SKU, "\n", l.Title, "\n", l.Amount) },
	func(l store.Line) string { return l.SKU + "\n" + l.Title },
	func(l store.Line) string { return l.SKU },
	func(l store.Line) string { return fmt.Sprint(l.Title, "\n", l.Amount) },
	func(l store.Line) string { return l.Title },
	func(l store.Line) string { return fmt.Sprint(l.Kind, l.Units(), "\n", l.Amount) },
	// One that is renamed and repriced at once is taken for the one that went, or it could be refunded twice.
	func(l store.Line) string { return "any " + string(l.Kind) },
}

// numberLines gives ids to an order's lines that have none, and returns the lines that it no longer has. A line keeps its id
// through a new name or price, and no id is given out twice, so that what was refunded stays refunded.
func numberLines(lines []store.Line, stored store.Invoice) (removed []store.Line) {
	var next int64
	has := map[store.LineID]bool{}
	for _, line := range lines {
		has[line.ID] = true
	}
	for _, line := range slices.Concat(lines, stored.Lines, stored.Removed) {
		next = max(next, store.Number(line.ID).Int())
	}
	present := slices.DeleteFunc(slices.Clone(stored.Lines), func(l store.Line) bool { return has[l.ID] })
	removed = slices.DeleteFunc(slices.Clone(stored.Removed), func(l store.Line) bool { return has[l.ID] })
	if !has[""] {
		return append(removed, present...)
	}
	for i, likeness := range likenesses {
		if present = adopt(lines, present, likeness); i < len(likenesses)-1 {
			removed = adopt(lines, removed, likeness)
		}
	}
	for i := range lines {
		if lines[i].ID == "" {
			next++
			lines[i].ID = store.LineID(store.Num(next))
		}
	}
	slices.SortStableFunc(lines, func(a, b store.Line) int { return byKey(a.ID, b.ID) })
	return append(removed, present...)
}

// adopt gives lines with no id that of an old line that is like them, and returns the old lines that are left.
func adopt(lines, old []store.Line, likeness func(store.Line) string) []store.Line {
	if len(old) == 0 {
		return nil
	}
	free, adopted := map[string][]store.Line{}, map[store.LineID]bool{}
	for _, line := range old {
		free[likeness(line)] = append(free[likeness(line)], line)
	}
	for i, line := range lines {
		if line.ID != "" {
			continue
		}
		key := likeness(line)
		if key == "" || len(free[key]) == 0 {
			continue
		}
		if was := free[key][0]; was.PlatformID == "" || line.PlatformID == "" || was.PlatformID == line.PlatformID {
			lines[i].ID, lines[i].PlatformID = was.ID, cmp.Or(line.PlatformID, was.PlatformID)
			free[key], adopted[was.ID] = free[key][1:], true
		}
	}
	return slices.DeleteFunc(old, func(l store.Line) bool { return adopted[l.ID] })
}
