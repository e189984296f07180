package cli

import "github.com/spf13/cobra"

func (c *console) tokenCmds() []*cobra.Command { return nil }
