package cli

import "github.com/spf13/cobra"

func (c *console) servingCmds() []*cobra.Command { return c.tokenCmds() }
