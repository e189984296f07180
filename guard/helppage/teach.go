package helppage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Teach returns the page with one more way of asking under a topic. The rest stays as its owner wrote it.
func Teach(text, heading, asking string) (string, error) {
	page, err := Parse(text)
	if err != nil {
		return "", err
	}
	topic, ok := page.Topic(heading)
	asking = oneLine(asking)
	switch {
	case !ok:
		return "", fmt.Errorf("the page has no topic %q any more: choose another", heading)
	case asking == "":
		return "", errors.New("the question is empty: write it as a customer would ask it")
	case slices.ContainsFunc(topic.Phrases, func(known string) bool { return fold(known) == fold(asking) }):
		return text, nil
	}
	return edited(text, slices.Insert(split(text), topic.next, "> "+asking), len(page.Topics))
}

// Add returns the page with a new topic at its end.
func Add(text, heading, asking, answer string) (string, error) {
	page, err := Parse(text)
	if err != nil {
		return "", err
	}
	var lines []string
	if body := strings.TrimRight(text, " \t\r\n"); body != "" {
		lines = append(split(body), "")
	}
	// A page keeps to one way of writing headings.
	if len(page.Topics) > 0 && !strings.Contains(lines[page.Topics[0].Line-1], "##") {
		lines = append(lines, oneLine(heading), "---")
	} else {
		lines = append(lines, "## "+oneLine(heading))
	}
	if asking = oneLine(asking); asking != "" {
		lines = append(lines, "> "+asking)
	}
	return edited(text, append(lines, "", strings.TrimSpace(answer), ""), len(page.Topics)+1)
}

// edited joins the lines as the original's were joined, and makes sure that they are still the page that was meant.
func edited(original string, lines []string, topics int) (string, error) {
	end := "\n"
	if strings.Contains(original, "\r\n") {
		end = "\r\n"
	}
	text := strings.Join(lines, end)
	page, err := Parse(text)
	if mistake, ok := errors.AsType[Mistake](err); ok {
		return "", errors.New(mistake.Text) // its line is in a text that the user never sees
	} else if err != nil {
		return "", err
	}
	if len(page.Topics) != topics {
		return "", errors.New("that would change the page's topics: leave out any # and <!--")
	}
	return text, nil
}
