// Package ui is every way that a person or a program reaches the product.
package ui

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"countersign/ui/internal/cli"
	_ "countersign/ui/internal/noprobe" // must run before Bubble Tea's own init
)

// Main runs the command line in os.Args, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	return cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}
