package label

import (
	"slices"
	"time"
)

// A reason says why an item is asked about.
type reason string

const (
	atRandom reason = "random"
	varied   reason = "varied"
	unsure   reason = "unsure"
)

const (
	// Every so many picks, one is random. Those measure the model, and find the
	// classes that it has no doubts about because it has never heard of them.
	randomEvery = 3
	// claimLife frees the item of a tab that has gone without a word.
	claimLife = 3 * time.Minute
)

// A claim keeps the item that a tab was given from the other tabs.
type claim struct {
	item  *item
	why   reason
	until time.Time
}

// next returns what a tab is to be asked, which stays the same until that is
// answered. It has no item once none is open.
func (s *session) next(tab string) claim {
	c := s.claims[tab]
	if c.item == nil || !c.item.open() {
		c = s.pick()
	}
	c.until = time.Now().Add(claimLife)
	s.claims[tab] = c
	return c
}

func (s *session) pick() claim {
	claimed := map[*item]bool{}
	for tab, c := range s.claims {
		if c.item == nil || !c.item.open() || time.Now().After(c.until) {
			delete(s.claims, tab)
		} else {
			claimed[c.item] = true
		}
	}
	free := func(it *item) bool { return it.open() && !claimed[it] }
	turn := len(s.answered) + len(claimed) + 1
	if i := slices.IndexFunc(s.lesson.queue, free); i >= 0 && turn%randomEvery != 0 {
		return claim{item: s.lesson.queue[i], why: s.lesson.why}
	}
	// The last items are shown to every tab, since their tabs may be forgotten.
	for _, eligible := range []func(*item) bool{free, (*item).open} {
		if i := slices.IndexFunc(s.pile.shuffled, eligible); i >= 0 {
			return claim{item: s.pile.shuffled[i], why: atRandom}
		}
	}
	return claim{}
}
