package textfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// TOML decodes a user's file strictly. Its error gives each mistake its line in the file called name, and points to
// help, the command that shows the format.
func TOML[T any](name, text, help string) (into T, err error) {
	if err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&into); err == nil {
		return into, nil
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var mistakes []error
		for _, field := range unknown.Errors {
			line, _ := field.Position()
			key := field.Key()
			mistakes = append(mistakes, fmt.Errorf("%s:%d: there is no field %q here: `%s` shows the format", name, line, key[len(key)-1], help))
		}
		return into, errors.Join(mistakes...)
	}
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return into, fmt.Errorf("%s: %w", name, err)
	}
	line, _ := syntax.Position()
	cause := strings.TrimPrefix(syntax.Error(), "toml: ")
	if strings.HasPrefix(cause, "cannot ") { // the rest of it names Go types
		cause = fmt.Sprintf("this value is of the wrong sort: `%s` shows the format", help)
	}
	return into, fmt.Errorf("%s:%d: %s", name, line, cause)
}
