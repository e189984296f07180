package suite

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// spelt lets people write "Mixed intent" or "mixed-intent".
func (s Slice) spelt() Slice {
	return Slice(strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(string(s))))
}

// InSlices returns the cases of the named slices, or all if none is named.
func InSlices(cases []Case, names []string) ([]Case, error) {
	if len(names) == 0 {
		return cases, nil
	}
	var wanted []Slice
	for _, name := range names {
		slice := Slice(name).spelt()
		if !slices.Contains(Slices(), slice) {
			return nil, errors.New(unknown("slice", slice, Slices()))
		}
		wanted = append(wanted, slice)
	}
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !slices.Contains(wanted, c.Slice) })
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case is in %s: name another slice", strings.Join(names, " or "))
	}
	return cases, nil
}

// Sample returns n cases, in the file's order, taken from each slice in turn. Within a slice the hash of the id decides,
// so the same n always gives the same cases, and a larger n only adds to them.
func Sample(cases []Case, n int) []Case {
	queues := map[Slice][]Text{}
	for _, c := range slices.SortedFunc(slices.Values(cases), byHash) {
		queues[c.Slice] = append(queues[c.Slice], c.ID)
	}
	picked := map[Text]bool{}
	for round := range cases {
		for _, slice := range Slices() {
			if queue := queues[slice]; round < len(queue) && len(picked) < n {
				picked[queue[round]] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !picked[c.ID] })
}

func byHash(a, b Case) int {
	x, y := sha256.Sum256([]byte(a.ID)), sha256.Sum256([]byte(b.ID))
	return bytes.Compare(x[:], y[:])
}

// Digest identifies the cases by what they say and expect. Comments and layout don't change it.
func Digest(cases []Case) (string, error) {
	data, err := json.Marshal(cases)
	return fmt.Sprintf("%.6x", sha256.Sum256(data)), err
}
