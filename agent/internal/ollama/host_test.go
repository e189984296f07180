package ollama

import "testing"

func TestParseHost(t *testing.T) {
	for host, want := range map[string]string{
		"":                            "http://127.0.0.1:11434",
		"localhost":                   "http://localhost:11434",
		"http://localhost":            "http://localhost:80",
		"https://models.test/ollama/": "https://models.test:443/ollama",
		"0.0.0.0":                     "http://127.0.0.1:11434",
		"http://0.0.0.0:8080":         "http://127.0.0.1:8080",
		":9000":                       "http://127.0.0.1:9000",
		"[::]:9000":                   "http://[::1]:9000",
		"::1":                         "http://[::1]:11434",
		` "127.0.0.1:1234" `:          "http://127.0.0.1:1234", //nolint:gocritic // the spaces are the case
	} {
		if got, err := parseHost(host); err != nil || got.String() != want {
			t.Errorf("parseHost(%q) = %v, %v; want %s", host, got, err, want)
		}
	}
	for _, host := range []string{"ftp://localhost:21", "localhost:port", "localhost:70000", "two words"} {
		if got, err := parseHost(host); err == nil {
			t.Errorf("parseHost(%q) = %v; want an error", host, got)
		}
	}
}
