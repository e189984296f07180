package ollama

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
)

// strictTransport lets only whole lines of JSON through. The API package reports a line that it can't parse as a plain
// error, so without this a cut stream, garbage and the server's own complaint would all look the same.
type strictTransport struct{ http.RoundTripper }

func (t strictTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err == nil && request.Header.Get("Accept") == "application/x-ndjson" && response.StatusCode == http.StatusOK {
		response.Body = &jsonLines{Closer: response.Body, source: bufio.NewReader(response.Body)}
	}
	return response, err
}

type jsonLines struct {
	io.Closer
	source *bufio.Reader
	line   []byte
}

func (j *jsonLines) Read(p []byte) (int, error) {
	if len(j.line) == 0 {
		line, err := j.source.ReadBytes('\n')
		switch {
		case json.Valid(line):
			j.line = line
		case err == nil, errors.Is(err, io.EOF) && len(line) > 0 && line[0] != '{':
			return 0, ErrGarbage
		default:
			return 0, err
		}
	}
	n := copy(p, j.line)
	j.line = j.line[n:]
	return n, nil
}
