package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"countersign/store/internal/bolt"
	"countersign/store/internal/kv"
	"countersign/store/internal/spill"
)

// model is what every backend must behave like: a map for each table.
type model map[string]map[string]string

var modelTables = []string{"marks", "parked"}

func (m model) clone() model {
	clone := model{}
	for _, table := range modelTables {
		clone[table] = map[string]string{}
		maps.Copy(clone[table], m[table])
	}
	return clone
}

func (m model) scan(table, from, to string, backward bool) (rows []string) {
	for _, key := range slices.Sorted(maps.Keys(m[table])) {
		if key >= from && key < to {
			rows = append(rows, key+"="+m[table][key])
		}
	}
	if backward {
		slices.Reverse(rows)
	}
	return rows
}

// trial does random things to a backend and to the model, and compares every answer.
type trial struct {
	*testing.T
	*rand.Rand
	// scans is false for a backend that can't.
	scans bool
}

// key is one of a few hundred. Some start others, and some have the lowest and the highest bytes.
func (t trial) key() string {
	key := []byte{"\x00ab"[t.IntN(3)]}
	for range t.IntN(5) {
		key = append(key, "\x00a\xff"[t.IntN(3)])
	}
	return string(key)
}

func (t trial) write(tx kv.Tx, m model, table, key string, remove bool) {
	var value []byte
	if delete(m[table], key); !remove {
		m[table][key] = fmt.Sprint(t.Uint32(), strings.Repeat("x", t.IntN(3)*t.IntN(500))) // enough to split and empty pages
		value = []byte(m[table][key])
	}
	if err := tx.Put(table, []byte(key), value, kv.Anywhere); err != nil {
		t.Fatal(err)
	}
}

func (t trial) step(tx kv.Tx, m model, writes bool) {
	table, key, other := modelTables[t.IntN(len(modelTables))], t.key(), t.key()
	from, to, backward := min(key, other), max(key, other), t.IntN(2) == 0
	if t.IntN(4) == 0 {
		from, to = "", string(kv.End)
	}
	switch choice := t.IntN(40); {
	case writes && choice < 22:
		t.write(tx, m, table, key, choice < 3)
	case writes && choice == 22:
		for _, key := range slices.Sorted(maps.Keys(m[table])) {
			if key >= from && key < to && t.IntN(30) > 0 {
				t.write(tx, m, table, key, true)
			}
		}
	case choice%3 == 0 && t.scans:
		want := m.scan(table, from, to, backward)
		var got []string
		most := t.IntN(2*len(want)+1) + 1
		for key, value := range tx.Scan(table, []byte(from), []byte(to), backward) {
			if got = append(got, string(key)+"="+string(value)); len(got) == most {
				break
			}
		}
		if want = want[:min(len(want), most)]; !slices.Equal(got, want) {
			t.Fatalf("from %q to %q, backward %v, gave %d rows, want %d", from, to, backward, len(got), len(want))
		}
	case choice%3 == 1 && t.scans:
		(&Tx{rows: tx}).Prefetch(2, func(dry *Tx) { // nothing that it does may show
			dry.rows.Get(table, []byte(key))
			for range dry.rows.Scan(table, []byte(from), []byte(to), backward) { //nolint:revive // reading is the point
			}
			_ = dry.rows.Put(table, []byte(other), []byte("dry"), kv.Anywhere)
		})
		fallthrough
	default:
		if got := tx.Get(table, []byte(key)); string(got) != m[table][key] || (got == nil) != (m[table][key] == "") {
			t.Fatalf("%q is %.12q, want %.12q", key, got, m[table][key])
		}
	}
}

// CheckAgainstModel runs the model's test on a store. It is exported for the test that starts PostgreSQL.
func CheckAgainstModel(t *testing.T, s *Store) { checkAgainstModel(t, s.db.Transact, true, true) }

func checkAgainstModel(t *testing.T, transact func(write bool, fn func(kv.Tx) error) error, scans, rollsBack bool) {
	trial, committed, errGivenUp := trial{t, rand.New(rand.NewPCG(1, 2)), scans}, model{}.clone(), errors.New("given up")
	for range 60 {
		m, writes, layered := committed.clone(), trial.IntN(4) > 0, scans && trial.IntN(6) == 0
		var outcome error
		if rollsBack && trial.IntN(5) == 0 {
			outcome = errGivenUp
		}
		err := transact(writes, func(tx kv.Tx) error {
			if layered {
				tx = kv.Layer{}.Over(tx)
			}
			for range trial.IntN(120) {
				trial.step(tx, m, writes || layered)
			}
			return outcome
		})
		if !errors.Is(err, outcome) {
			t.Fatalf("the transaction ended with %v, want %v", err, outcome)
		}
		if outcome == nil && !layered {
			committed = m
		}
	}
}

func TestEveryBackendBehavesAsTheModelDoes(t *testing.T) {
	always := func(tx kv.Tx) func(bool, func(kv.Tx) error) error {
		return func(_ bool, fn func(kv.Tx) error) error { return fn(tx) }
	}
	file, err := bolt.NewDraft(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	replay := spill.New("")
	defer replay.Close()
	t.Run("file", func(t *testing.T) { CheckAgainstModel(t, &Store{file}) })
	t.Run("memory", func(t *testing.T) { checkAgainstModel(t, always(Scratch().rows), true, false) })
	t.Run("replay", func(t *testing.T) { checkAgainstModel(t, always(replay), false, false) })
}
