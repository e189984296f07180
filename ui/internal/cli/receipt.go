package cli

import "github.com/spf13/cobra"

func (c *console) receiptCmds() []*cobra.Command { return nil }
