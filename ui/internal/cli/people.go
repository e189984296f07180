package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sshd"
	"countersign/ui/internal/textfile"
)

const maxKeyFile = 64 << 10

func (c *console) reviewerCmd() *cobra.Command {
	list := listing[store.Reviewer, store.Reviewer]{
		header: "NAME,ROLE,SSH KEY", json: itself[store.Reviewer],
		cells: func(r store.Reviewer) []string {
			return []string{string(r.Name), string(r.Role), fingerprint(r.PublicKey)}
		},
	}
	return family("reviewer", "Say who may decide, and up to how much", c.addReviewerCmd(),
		&cobra.Command{
			Use: "list", Short: "List the reviewers", Args: takes(0),
			RunE: c.opened(func(_ context.Context, a *app.App, _ []string) error {
				return list.print(&c.printer, each(a.Gate.Reviewers()))
			}),
		},
		&cobra.Command{
			Use: "remove NAME", Short: "Take away a reviewer's role", Args: takes(1),
			RunE: c.opened(func(_ context.Context, a *app.App, args []string) error {
				if err := a.Gate.RemoveReviewer(a.Reviewer, store.Name(args[0])); err != nil {
					return err
				}
				c.result(map[string]string{"removed": args[0]}, "%s is no longer a reviewer.", args[0])
				return nil
			}),
		},
	)
}

func (c *console) addReviewerCmd() *cobra.Command {
	var person store.Reviewer
	var keyFile string
	cmd := &cobra.Command{Use: "add NAME --role ROLE", Short: "Add a reviewer, or change their role", Args: takes(1)}
	requiredFlag(cmd, &person.Role, "role", "the `role`: trainee, reviewer, lead or auditor")
	stringFlag(cmd, &keyFile, "key", "let them connect to `serve --ssh` with the public key in this `file`")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) (err error) {
		if person.Name = store.Name(args[0]); keyFile != "" {
			if person.PublicKey, err = readPublicKey(keyFile); err != nil {
				return err
			}
		}
		if person, err = a.Gate.SetReviewer(a.Reviewer, person); err != nil {
			return err
		}
		c.result(person, "%s has the role %s.", person.Name, person.Role)
		return nil
	})
	return cmd
}

func readPublicKey(path string) (string, error) {
	text, err := textfile.Read(path, maxKeyFile)
	if err != nil {
		return "", err
	}
	key, _, options, rest, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return "", fmt.Errorf("%s is not an SSH public key: name the file that ends in .pub", path)
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(rest); err == nil {
		return "", fmt.Errorf("%s has several keys, and a reviewer has one: name a file with only theirs", path)
	}
	if _, certified := key.(*ssh.Certificate); certified || options != nil {
		return "", fmt.Errorf("%s has a certificate or options, whose limits would not be enforced: name the plain .pub file", path)
	}
	return sshd.KeyText(key), nil
}

func fingerprint(publicKey string) string {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(publicKey))
	if err != nil {
		return ""
	}
	return ssh.FingerprintSHA256(key)
}
