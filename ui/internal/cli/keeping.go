package cli

import "github.com/spf13/cobra"

func (c *console) keepingCmds() []*cobra.Command { return nil }
