package drill

import (
	"context"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"countersign/guard"
	"countersign/store"
)

const ownHeader = `# Your own cases, which join the shipped ones in every drill. Edit them freely: ` + "`console drill example`" + ` shows
# the format, and ` + "`console drill check`" + ` finds mistakes. Names, emails, phone numbers, ids and delivery addresses were
# replaced in those made from real holds, but read their chat for anything else that is personal.
`

// Added says where a case was written.
type Added struct {
	ID   string `json:"id"`
	File string `json:"file"`
	// Already says that the hold had been added before, and nothing was written.
	Already bool `json:"already"`
}

func (a Added) String() string {
	if a.Already {
		return fmt.Sprintf("It is already the training case %s, in %s.", a.ID, a.File)
	}
	return fmt.Sprintf("Added as the training case %s, with personal details replaced. Read it over in %s.", a.ID, a.File)
}

// Add turns a decided hold into a case in the trainer's own file, in the folder that [FindHome] finds.
func Add(ctx context.Context, gate *guard.Gate, by store.Name, id store.ActionID) (Added, error) {
	home, err := FindHome()
	if err != nil {
		return Added{}, err
	}
	return home.Add(ctx, gate, by, id)
}

// Add turns a decided hold into a case in the folder's own file, once it has seen the gate make a card of it.
func (h Home) Add(ctx context.Context, gate *guard.Gate, by store.Name, id store.ActionID) (Added, error) {
	c, err := FromAction(gate, by, id)
	if err != nil {
		return Added{}, err
	}
	policy, err := gate.Policy()
	if err != nil {
		return Added{}, err
	}
	added := Added{File: h.CaseFile()}
	err = h.extend(ctx, added.File, func(empty bool) ([]byte, error) {
		book, err := h.Book("", c.Shop)
		if err != nil {
			return nil, err
		}
		for _, other := range book.Cases {
			if other.Source == c.Source {
				added.ID, added.Already = other.ID, true
				return nil, nil
			}
		}
		for n, taken := 1, true; taken; n++ {
			c.ID = fmt.Sprint("own-", n)
			_, taken = book.find(c.ID)
		}
		added.ID = c.ID
		text, err := rehearsed(ctx, c, policy.Text, gate)
		if empty {
			return append([]byte(ownHeader+"\n"), text...), err
		}
		return append([]byte("\n"), text...), err
	})
	if unfit, ok := errors.AsType[Unfit](err); ok {
		err = fmt.Errorf("%s can't be made into a case: %s", id, unfit.Why)
	}
	return added, err
}

// rehearsed writes a case out, and checks that what was written can be read and dealt.
func rehearsed(ctx context.Context, c Case, policy string, gate *guard.Gate) ([]byte, error) {
	text, err := toml.Marshal(Book{Cases: []Case{c}})
	if err != nil {
		return nil, err
	}
	var book Book
	if err := book.read("the new case", string(text)); err != nil {
		return nil, Unfit{c.ID, err.Error()}
	}
	_, err = Drill{Book: book, Policy: policy, Now: gate.Now()}.Deal(ctx, book.Cases[0])
	return text, err
}
