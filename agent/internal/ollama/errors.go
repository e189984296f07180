package ollama

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/ollama/ollama/api"
)

// The kinds of failure, for [errors.Is]. The errors that wrap them add the next step.
var (
	ErrDown    = errors.New("ollama is not answering")
	ErrSlow    = errors.New("ollama is too slow")
	ErrCut     = errors.New("ollama's answer was cut off")
	ErrGarbage = errors.New("ollama's answer could not be read")
	ErrFailed  = errors.New("ollama reported an error")
	ErrMissing = errors.New("model is not installed")
	ErrRemote  = errors.New("model runs in the cloud")
	ErrNoTools = errors.New("model lacks the tools capability")
	ErrThinks  = errors.New("model always thinks before it answers")

	ErrNoLogprobs = errors.New("ollama gives no probabilities")
)

var errRedirect = errors.New("redirected")

func slow(patience time.Duration) error {
	return fmt.Errorf("%w: it sent nothing for %s; try again when the machine is less busy, or use a smaller model", ErrSlow, patience)
}

func missing(name string) error {
	return fmt.Errorf("%w: %s; get it with `console model pull %s`", ErrMissing, name, name)
}

func remote(name string) error {
	return fmt.Errorf("%w: %s would send conversations off this machine; choose a local model", ErrRemote, name)
}

func thinks(name string) error {
	return fmt.Errorf("%w: %s is too slow for a chat, and can't say what it reads in one word; "+
		"get one that answers at once with `console model pull %s`", ErrThinks, name, DefaultModel)
}

// orMissing names the model in a 404, which means that it was removed a moment ago.
func orMissing(err error, name string) error {
	if status, ok := errors.AsType[api.StatusError](err); ok && status.StatusCode == http.StatusNotFound {
		return missing(name)
	}
	return err
}

// explain turns an error from the API package into one of ours.
func (c *Client) explain(err error) error {
	var (
		request *url.Error
		network net.Error
		status  api.StatusError
		syntax  *json.SyntaxError
		shape   *json.UnmarshalTypeError
	)
	switch {
	case errors.Is(err, ErrMissing), errors.Is(err, ErrRemote), errors.Is(err, ErrThinks):
		return err
	case errors.Is(err, errRedirect), errors.As(err, &syntax), errors.As(err, &shape), errors.Is(err, ErrGarbage):
		return fmt.Errorf("%w; check that %s is an Ollama server, and restart it", ErrGarbage, c.host)
	case errors.As(err, &request):
		return fmt.Errorf("%w at %s; start it with `ollama serve`, or use --model builtin", ErrDown, c.host)
	case errors.Is(err, ErrCut), errors.Is(err, io.ErrUnexpectedEOF), errors.As(err, &network):
		return fmt.Errorf("%w; try again, and if it keeps happening check that the model fits in memory", ErrCut)
	case errors.As(err, &status) && status.StatusCode == http.StatusServiceUnavailable:
		return fmt.Errorf("%w: its queue is full; try again in a moment", ErrSlow)
	case errors.As(err, &status) && status.ErrorMessage != "":
		err = errors.New(status.ErrorMessage)
	}
	return fmt.Errorf("%w: %s; try again, or see the server's log", ErrFailed, excerpt(err.Error()))
}

// excerpt makes a server's words fit to show: one short line with no control characters.
func excerpt(text string) string {
	const limit = 200
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return string(runes)
}
