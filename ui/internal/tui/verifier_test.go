package tui

import (
	"os"
	"testing"

	"github.com/muesli/termenv"

	"countersign/guard"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
)

// opened runs a new console's first check and those that follow from it, up to ten, and counts them.
func opened(t *testing.T, a *app.App) (c *console, checks int) {
	c = newConsole(t.Context(), a, styles(termenv.Ascii))
	t.Cleanup(func() { c.stop() })
	for cmd := c.verifyNew(); cmd != nil && checks < 10; checks++ {
		cmd = cmd().(screen.Then)()
	}
	return c, checks
}

func TestAnOpeningCheckThatCannotRunWaitsForTheNextChange(t *testing.T) {
	a := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: lead}, false, false))
	if err := os.RemoveAll(a.Data); err != nil {
		t.Fatal(err)
	}
	if c, checks := opened(t, a); checks != 1 || c.env.Trail.Err == nil {
		t.Errorf("%d checks, ending in %v", checks, c.env.Trail.Err)
	}
}

func TestASharedOpeningCheckIsFollowedByOneOfTheRecordsSince(t *testing.T) {
	server := demoShop(t)
	first, _ := opened(t, server.For(lead))
	colleague(server, "ana", "reviewer")
	want := must(server.Gate.Verify(t.Context(), guard.Verification{})).Records
	if second, _ := opened(t, server.For(lead)); second.env.Trail.Records != want || first.env.Trail.Records >= want {
		t.Errorf("checked %d and then %d of %d records", first.env.Trail.Records, second.env.Trail.Records, want)
	}
}
