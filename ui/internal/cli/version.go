package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"countersign/store"
)

// stamped is set by the linker; see the Makefile.
var stamped string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && stamped == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(stamped, "dev")
}

func (c *console) versionCmd() *cobra.Command {
	return &cobra.Command{Use: "version", Short: "Print the version", Args: takes(0), RunE: func(*cobra.Command, []string) error {
		c.result(struct {
			Version string `json:"version"`
			Format  int    `json:"format"`
			Go      string `json:"go"`
		}{version(), store.Format, runtime.Version()}, "Countersign console %s (store format %d, %s)", version(), store.Format, runtime.Version())
		return nil
	}}
}

// completionCmd replaces cobra's own, which exits 0 for a shell that it doesn't know.
func (c *console) completionCmd() *cobra.Command {
	return &cobra.Command{
		Use: "completion bash|zsh|fish|powershell", Short: "Print a shell's completion script",
		Example:   "  source <(console completion bash)",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"}, Args: cobra.MatchAll(takes(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(c.stdout, true)
			case "zsh":
				return root.GenZshCompletion(c.stdout)
			case "fish":
				return root.GenFishCompletion(c.stdout, true)
			default:
				return root.GenPowerShellCompletionWithDesc(c.stdout)
			}
		},
	}
}
