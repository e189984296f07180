package cli

import "github.com/spf13/cobra"

func (c *console) evalCmd() *cobra.Command { return &cobra.Command{Use: "eval", Hidden: true} }
