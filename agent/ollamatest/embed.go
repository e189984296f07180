package ollamatest

import (
	"hash/crc32"
	"net/http"
	"strings"
	"unicode"

	"github.com/ollama/ollama/api"
)

const dimensions = 96

// embed counts each text's words by their hashes, so that texts with words in common are near each other.
func (s *Server) embed(w http.ResponseWriter, r *http.Request, mode Mode, texts []string) {
	if s.fail(w, r, mode, api.EmbedResponse{}) {
		return
	}
	var reply api.EmbedResponse
	for _, text := range texts {
		vector := make([]float32, dimensions)
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
			vector[crc32.ChecksumIEEE([]byte(word))%dimensions]++
		}
		reply.Embeddings = append(reply.Embeddings, vector)
	}
	send(w, reply)
}
