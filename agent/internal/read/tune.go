package read

import (
	"context"
	"reflect"
	"unsafe"

	"countersign/agent/internal/ollama"
)

var tune = struct {
	passes, epasses                                                                               int
	near, claim, plain, bias, idf, enough                                                         float32
	rate, unseen, caution, erate, eweight, sure, write, yield, quote, power, twin, head, ecaution float32
	enear, doubt, plausible, cfloor, most, headw, letters, stem, concept, pair, part, twin2       float32
}{5, 6, 0.1, 2, 0.92, 0.3, 5, 16, 7, 1, 0.8, 3, 0.5,
	0.5, 0.75, 0.15, 0.15, 1, 0.5, 0.5, 1,
	6, 0, 0.025, 0.01, 32, 0.4, 0.3, 1.1, 1.1, 0.55, 0, 0.25}

func Set(name string, v float64) (old float64) {
	f := reflect.ValueOf(&tune).Elem().FieldByName(name)
	p := unsafe.Pointer(f.UnsafeAddr())
	if f.Kind() == reflect.Int {
		old, *(*int)(p) = float64(*(*int)(p)), int(v)
	} else {
		old, *(*float32)(p) = float64(*(*float32)(p)), float32(v)
	}
	return old
}

var Memo map[string]any

func (r *Reader) embedM(ctx context.Context, s string) (v [][]float32, err error) {
	if v, ok := Memo["e"+s]; ok {
		return v.([][]float32), nil
	}
	v, err = r.config.Client.Embed(ctx, r.config.EmbedModel, []string{s})
	if Memo != nil && err == nil {
		Memo["e"+s] = v
	}
	return v, err
}

func (r *Reader) nextM(ctx context.Context, m []ollama.Message) (v ollama.Odds, err error) {
	k := m[0].Text + m[len(m)-1].Text
	if v, ok := Memo[k]; ok {
		return v.(ollama.Odds), nil
	}
	v, err = r.config.Client.NextToken(ctx, r.config.Model, m)
	if Memo != nil && err == nil {
		Memo[k] = v
	}
	return v, err
}

func (t *Table) Prompt() string { return t.ballot("x", nil).String() }

func (t *Table) Near() {
	for i := len(t.intents.Rows); i < len(t.Rows); i++ {
		print(t.Rows[i].Name, ": ")
		for _, r := range t.nearness[i].ranked()[:3] {
			print(t.Rows[r].Name, " ", int(100*t.nearness[i][r]), ", ")
		}
		println()
	}
}
