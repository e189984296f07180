// Package tui is the full-screen console.
package tui

import (
	"context"
	"errors"

	"countersign/ui/internal/app"
)

// Run shows the console until the user quits or ctx ends.
func Run(_ context.Context, _ *app.App) error {
	return errors.New("the console has no screens yet")
}
