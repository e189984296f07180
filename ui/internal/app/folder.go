package app

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"

	"countersign/store"
)

// Folder is the store that Open would use: the one named, the user's own if there is one, or else the demo store.
func Folder(o Options) (string, error) {
	own, err := target(o, false)
	if err != nil || o.Data != "" || store.Exists(own) {
		return own, err
	}
	return target(o, true)
}

// target is where a new store goes.
func target(o Options, demo bool) (string, error) {
	if o.Data != "" {
		return o.Data, nil
	}
	base, err := dataFolder()
	if err != nil {
		return "", fmt.Errorf("can't find your data folder (%w): name one with --data", err)
	}
	if demo {
		return filepath.Join(base, "countersign", "demo"), nil
	}
	return filepath.Join(base, "countersign", "store"), nil
}

func dataFolder() (string, error) {
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case xdg != "":
		return xdg, nil
	case runtime.GOOS == "windows":
		return os.UserCacheDir() // the local, not the roaming, application data
	case runtime.GOOS == "darwin":
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// OSUser is the name of whoever runs the program.
func OSUser() store.Name {
	name := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "reviewer")
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return store.Name(name[strings.LastIndex(name, `\`)+1:]) // Windows puts the domain first
}
