package importer

import (
	"maps"
	"slices"

	"countersign/guard/internal/clean"
	"countersign/store"
)

func (s *Stager) catalogue() pass {
	var steps []func(*store.Tx)
	sold := map[string]int{}
	for _, track := range s.shop.Tracks {
		track.Title, track.Artist, track.Genre = clean.Text(track.Title), clean.Text(track.Artist), clean.Clip(clean.Text(track.Genre), clean.MaxID)
		sold[track.Genre] += track.Sold
		steps = append(steps, func(tx *store.Tx) {
			if s.once("track", string(track.ID), tidyID(&track.ID), tidyMoney(track.Price, &track.Currency)) {
				s.Tracks++
				track.Price, track.Currency = scaled(tx, track.Price, track.Currency)
				put(tx, s, store.Tracks.Of(track.Genre), track.ID, track)
			}
		})
	}
	for _, genre := range slices.Sorted(maps.Keys(sold)) {
		steps = append(steps, func(tx *store.Tx) { put(tx, s, store.Genres, genre, store.Genre{Name: genre, Sold: sold[genre]}) })
	}
	for _, plan := range s.shop.Plans {
		plan.ID, plan.Name = lower(plan.ID), clean.Text(plan.Name)
		steps = append(steps, func(tx *store.Tx) {
			if s.once("plan", string(plan.ID), tidyID(&plan.ID), tidyMoney(plan.Monthly, &plan.Currency)) {
				plan.Monthly, plan.Currency = scaled(tx, plan.Monthly, plan.Currency)
				put(tx, s, store.Plans, plan.ID, plan)
			}
		})
	}
	for _, i := range inOrder(len(s.shop.Products), func(i int) store.ProductID { return s.shop.Products[i].ID }) {
		steps = append(steps, func(tx *store.Tx) { s.product(tx, s.shop.Products[i]) })
	}
	return pass{n: len(steps), step: func(tx *store.Tx, i int) { steps[i](tx) }}
}

func (s *Stager) product(tx *store.Tx, p store.Product) {
	p.ID, p.Title, p.SKU, p.Category, p.Tags = clean.Text(p.ID), clean.Text(p.Title), clean.Text(p.SKU), clean.Text(p.Category), maskedAll(p.Tags)
	if s.once("product", string(p.ID), tidyID(&p.ID), tidyMoney(p.Price, &p.Currency)) {
		s.Products++
		p.Price, p.Currency = scaled(tx, p.Price, p.Currency)
		put(tx, s, store.Products, p.ID, p)
	}
}
