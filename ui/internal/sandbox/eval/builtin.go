package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"countersign/fixtures"
	"countersign/ui/internal/sandbox/eval/suite"
)

// Sets names the built-in sets of cases: those that the first agent was improved against, those that this one was, and
// those that neither was.
func Sets() []string { return []string{"regression", "dev", "unseen"} }

// Builtin returns the built-in cases of some shops, from the named sets or else from all.
func Builtin(shops []fixtures.Shop, sets []string) (cases []suite.Case, err error) {
	for _, set := range sets {
		if !slices.Contains(Sets(), set) {
			return nil, fmt.Errorf("there is no set %q: use one of %s", set, strings.Join(Sets(), ", "))
		}
	}
	for _, set := range Sets() {
		for _, shop := range shops {
			if sets != nil && !slices.Contains(sets, set) {
				continue
			}
			text := fixtures.CaseSet(set, shop)
			if text == "" {
				continue
			}
			some, err := Read(fmt.Sprintf("the %s cases", set), text, shop)
			if err != nil {
				return nil, err
			}
			cases = append(cases, some...)
		}
	}
	if cases == nil {
		return nil, errors.New("that shop has no cases in that set: name another with --set")
	}
	return cases, nil
}

// Read parses a file of cases, and gives each its shop: the one that the file names, or else the one asked for, if any.
func Read(name, text string, asked fixtures.Shop) ([]suite.Case, error) {
	cases, err := suite.Parse(name, text)
	if err != nil {
		return nil, err
	}
	shop, err := fixtures.ParseShop(cmp.Or(string(cases[0].Shop), string(asked)))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case asked != "" && asked != shop:
		return nil, fmt.Errorf("%s is about the %s shop: leave out --shop", name, shop)
	}
	for i := range cases {
		cases[i].Shop = suite.Text(shop)
	}
	return cases, nil
}
