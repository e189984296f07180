package ollama

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// parseHost reads an address as Ollama reads OLLAMA_HOST: a bare name means port 11434, but a URL means its scheme's
// own port.
func parseHost(host string) (*url.URL, error) {
	invalid := fmt.Errorf("%q is not a server address; set OLLAMA_HOST to something like 127.0.0.1:11434", host)

	scheme, rest, isURL := strings.Cut(strings.Trim(host, " \t\"'"), "://")
	port := map[string]string{"http": "80", "https": "443"}[scheme]
	if !isURL {
		scheme, rest, port = "http", scheme, "11434"
	}
	name, path, _ := strings.Cut(rest, "/")
	if h, p, err := net.SplitHostPort(name); err == nil {
		name, port = h, p
	}
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || (scheme != "http" && scheme != "https") {
		return nil, invalid
	}

	name = cmp.Or(strings.Trim(name, "[]"), "127.0.0.1")
	// A server listens on the unspecified address, but not every system lets a client dial it.
	switch ip := net.ParseIP(name); {
	case ip == nil && strings.ContainsAny(name, " :@?#"):
		return nil, invalid
	case cloudHost(name):
		return nil, fmt.Errorf("%w: %s is Ollama's cloud, which would take conversations off your machines; "+
			"unset OLLAMA_HOST, or use --model builtin", ErrRemote, name)
	case ip.IsUnspecified() && ip.To4() != nil:
		name = "127.0.0.1"
	case ip.IsUnspecified():
		name = "::1"
	}
	return &url.URL{Scheme: scheme, Host: net.JoinHostPort(name, port), Path: strings.TrimSuffix(path, "/")}, nil
}

func cloudHost(name string) bool {
	name = "." + strings.TrimSuffix(strings.ToLower(name), ".")
	return strings.HasSuffix(name, ".ollama.com") || strings.HasSuffix(name, ".ollama.ai")
}
