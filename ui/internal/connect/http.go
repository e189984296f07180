package connect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode"
)

// Config is where a service finds its settings, and how it waits.
type Config struct {
	Getenv func(string) string
	// Pause, if it is set, stands in for waiting.
	Pause func(context.Context, time.Duration) error
}

// Wait waits for a time, or until ctx ends.
func (c Config) Wait(ctx context.Context, d time.Duration) error {
	if c.Pause != nil {
		return c.Pause(ctx, d)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// Secret reads a key from a variable, which may be unset.
func (c Config) Secret(variable string) (string, error) {
	secret := strings.Trim(strings.TrimSpace(c.Getenv(variable)), `"'`) // some env files keep their quotes
	if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return "", fmt.Errorf("%s has a space or a character that no key has: copy it again", variable)
	}
	return secret, nil
}

// BaseURL is the address that a variable gives, or else the usual one. A key travels in the clear only on loopback.
func (c Config) BaseURL(variable, usual string) (string, error) {
	given := strings.TrimRight(strings.TrimSpace(c.Getenv(variable)), "/")
	if given == "" {
		return usual, nil
	}
	if u, err := url.Parse(given); err == nil && u.Host != "" && u.User == nil && u.RawQuery == "" {
		ip, _ := netip.ParseAddr(u.Hostname())
		if u.Scheme == "https" || u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost") {
			return given, nil
		}
	}
	return "", fmt.Errorf("%s must be an https:// address, or http:// on this machine, with no password: correct it or unset it", variable)
}

// HTTPClient uses no proxy and follows no redirect, since either would involve a host that nobody named.
func HTTPClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 4, IdleConnTimeout: time.Minute},
		Timeout:       time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// ErrPassing marks a fault that may be gone in a moment, such as a dropped connection or a busy server.
var ErrPassing = errors.New("try again later")

// Read calls read until it ends with no passing fault, up to four times in three and a half seconds.
func (c Config) Read(ctx context.Context, read func() error) error {
	for wait := time.Second / 2; ; wait *= 2 {
		err := read()
		if !errors.Is(err, ErrPassing) || wait > 2*time.Second {
			return err
		}
		if err := c.Wait(ctx, wait); err != nil {
			return err
		}
	}
}

// Quote makes what a server said fit for a message: one short line, without the secrets.
func Quote(said string, secrets ...string) string {
	for _, secret := range secrets {
		if secret != "" {
			said = strings.ReplaceAll(said, secret, "[key]")
		}
	}
	const longest = 400
	line := []rune(strings.TrimSuffix(strings.Join(strings.Fields(said), " "), "."))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}

// ServerTime is when a response was made. Positions go by the server's clock, since this machine's may be wrong.
func ServerTime(header http.Header) time.Time {
	if at, err := http.ParseTime(header.Get("Date")); err == nil {
		return at
	}
	return time.Now()
}
