package ollama

import (
	"context"
	"fmt"
	"slices"
)

// OldestServer is the first version of Ollama that reports probabilities.
const OldestServer = "0.12.11"

// Version asks the server for its version.
func (c *Client) Version(ctx context.Context) (string, error) {
	var version string
	err := c.lookup(ctx, func(ctx context.Context) (err error) {
		version, err = c.api.Version(ctx)
		return err
	})
	return version, err
}

// TooOld says whether a version comes before [OldestServer]. A build from source calls itself 0.0.0, and isn't judged.
func TooOld(version string) bool {
	numbers := func(version string) []int {
		n := make([]int, 3)
		_, _ = fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]) // what can't be read stays 0
		return n
	}
	have := numbers(version)
	return slices.Max(have) > 0 && slices.Compare(have, numbers(OldestServer)) < 0
}
