package store

// Seal is the salted SHA-256 of a side record, in hex. The trail holds seals, so that personal text can be erased
// while the trail still verifies.
type Seal string

// Evidence is the side record of a proposal: everything that came with it as free text.
type Evidence struct {
	Reason       string            `json:"reason,omitempty"`
	Reasoning    string            `json:"reasoning,omitempty"`
	Ticket       string            `json:"ticket,omitempty"`
	CustomerName string            `json:"customer_name,omitempty"`
	SubmittedAt  string            `json:"submitted_at,omitempty"`
	Terms        []string          `json:"non_standard_terms,omitempty"`
	References   []string          `json:"references,omitempty"`
	Details      map[string]string `json:"details,omitempty"`
	Transcript   []Utterance       `json:"transcript,omitempty"`
	Reads        []Call            `json:"reads,omitempty"`
	Answers      []Answer          `json:"answers,omitempty"`
	// Address is the new one in an address change, and Wanted is what the customer would like as a replacement.
	Address string `json:"address,omitempty"`
	Wanted  string `json:"wanted,omitempty"`
	// Order is what rules could read of the order's own text when it was proposed.
	Order *OrderEvidence `json:"order,omitempty"`
	// Digest tells a retry from a different proposal under the same key.
	Digest string `json:"digest,omitempty"`
}

// OrderEvidence is the part of an order that rules can read and that must stay off the trail.
type OrderEvidence struct {
	Tags          []string `json:"tags,omitempty"`
	Country       string   `json:"country,omitempty"`
	PaymentMethod string   `json:"payment_method,omitempty"`
	// SKUs and Items are those of the lines that the action takes, or of the whole order if it names none.
	SKUs  []string `json:"skus,omitempty"`
	Items []string `json:"items,omitempty"`
}

// Said is the last thing that the customer said, passing over a bare "yes" if there is more before it.
func (e Evidence) Said() string {
	const aside = 16
	said := ""
	for i := len(e.Transcript) - 1; i >= 0 && len(said) < aside; i-- {
		if line := e.Transcript[i]; line.Role == SpeakerCustomer && said == "" {
			said = line.Text
		} else if line.Role == SpeakerCustomer {
			said = line.Text + " … " + said
		}
	}
	return said
}

// Utterance is one line of a transcript.
type Utterance struct {
	Role Speaker `json:"role"`
	Text string  `json:"text"`
}

// Answer is a model's answer to a rule's question.
type Answer struct {
	Rule     RuleID `json:"rule"`
	Question string `json:"question"`
	Yes      *bool  `json:"yes,omitempty"` // nil if there was no answer
	Model    string `json:"model,omitempty"`
	Failure  string `json:"failure,omitempty"`
}

// Note is the side record of anything else that a trail record has to say in free text.
type Note struct {
	Text string `json:"text"`
}
