package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"countersign/agent"
)

func (c *console) modelCmd() *cobra.Command {
	return family("model", "Get a language model", &cobra.Command{
		Use: "pull [NAME]", Short: "Have Ollama download a model, by default " + agent.DefaultModel, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := agent.DefaultModel
			if len(args) == 1 {
				name = args[0]
			}
			last := ""
			err := agent.Pull(cmd.Context(), c.options.OllamaHost, name, func(step string, done, total int64) {
				if step != last {
					c.progress("")
					c.note("%s", step)
				}
				if last = step; total > 0 {
					c.progress(fmt.Sprintf("%d%% of %d MB", 100*done/total, total>>20))
				}
			})
			if c.progress(""); err == nil {
				c.result(map[string]string{"model": name}, "%s is ready. Use it with `console --model %[1]s`.", name)
			}
			return err
		},
	})
}
