package cli

import "github.com/spf13/cobra"

func (c *console) drillCmd() *cobra.Command { return &cobra.Command{Use: "drill", Hidden: true} }
