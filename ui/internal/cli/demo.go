package cli

import "github.com/spf13/cobra"

func (c *console) demoCmd() *cobra.Command { return &cobra.Command{Use: "demo", Hidden: true} }
