// Console is Countersign: a support agent on a local model, and the terminal in which people decide what it asks for.
package main

import (
	"os"

	"countersign/ui"
)

func main() { os.Exit(ui.Main()) }
