package classify

import "testing"

func TestGloss(t *testing.T) {
	for message, want := range map[string]string{
		"Quiero un reembolso de la factura 12":     "i want a refund for the invoice 12",
		"Combien ai-je dépensé l'année dernière ?": "how much did i spend last year ?",
		`Quero devolver "Meu Erro"`:                `i want refund "Meu Erro"`,
		"Nie chcę zwrotu":                          "i do not want refund",
	} {
		if got, ok := Builtin().Gloss(message); got != want || !ok {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestEnglishIsNotGlossed(t *testing.T) {
	for _, message := range []string{"", "no", "was it a van or a la carte", "refund la musica please", "I want to die laughing", "show my orders"} {
		if got, ok := Builtin().Gloss(message); ok || got != message {
			t.Errorf("%q became %q", message, got)
		}
	}
}
