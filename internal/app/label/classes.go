package label

import (
	"fmt"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train"
)

// checkClasses refuses a line of --classes whose name the page would refuse.
func checkClasses(lines []string) error {
	for i, line := range lines {
		if _, err := className(train.ClassOf(line)); err != nil && strings.TrimSpace(line) != "" {
			return fmt.Errorf("line %d of --classes: %w", i+1, err)
		}
	}
	return nil
}

// listed returns the classes of --classes, as they are now called.
func (s *session) listed() (names []string) {
	for _, line := range s.opts.Training.Classes {
		if name := train.ClassOf(line); name != "" {
			names = append(names, s.log.Renamings.Apply(name))
		}
	}
	return names
}

// renamed returns the options with each class's line under its present name. The
// old line becomes the description, unless the name is one that no line can have.
func (s *session) renamed(training classifier.Options) classifier.Options {
	training.Classes = nil
	for _, line := range s.opts.Training.Classes {
		was := train.ClassOf(line)
		name := s.log.Renamings.Apply(was)
		if name != was {
			line = name + ": " + line
		}
		if name != "" && train.ClassOf(line) == name {
			training.Classes = append(training.Classes, line)
		}
	}
	return training
}

// countClasses counts those of the examples and of some lines of --classes.
func countClasses(examples []corpora.Document, lines []string) int {
	classes := map[string]bool{}
	for _, line := range lines {
		classes[train.ClassOf(line)] = true
	}
	for _, doc := range examples {
		for _, label := range doc.Labels {
			classes[label] = true
		}
	}
	return len(classes)
}
