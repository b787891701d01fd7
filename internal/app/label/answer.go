package label

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document/labellog"
)

// A refusal is a request that cannot be met as things stand, in words for the page.
type refusal string

func (r refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// maxName is the most bytes in the name of a new class, which may become a folder's.
const maxName = 200

// className tidies what was typed as the name of a class.
func className(typed string) (string, error) {
	name := norm.NFC.String(strings.TrimSpace(typed))
	switch {
	case name == "":
		return "", refusal("A class needs a name.")
	case len(name) > maxName:
		return "", refusef("The name of a class can have at most %d bytes.", maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", refusal("The name of a class cannot hold a tab, a line break or another control code.")
	}
	return name, nil
}

// record puts an entry on disk, and only then into effect.
func (s *session) record(e labellog.Entry) error {
	err := s.store.append(e)
	if err != nil {
		return err
	}
	s.log.Add(e)
	s.revision++
	if !s.errand.Running && !s.errand.Failed {
		s.errand.Text = "" // What it has saved or filed is no longer all.
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
	return nil
}

// A verdict is what a tab says of an item.
type verdict struct {
	// Label is "" to skip the item. New says that it need not be a class yet.
	Label string `json:"label"`
	New   bool   `json:"new"`
	// Was is the label that the tab showed, so that it overrules none unseen.
	Was string `json:"was"`
}

func (s *session) answer(it *item, v verdict) (err error) {
	_, known := s.classes()[v.Label]
	switch {
	case v.New:
		v.Label, err = className(v.Label)
		if err != nil {
			return err
		}
	case v.Label != "" && !known:
		return refusef("There is no class “%s” any more. Nothing was saved; answer again.", v.Label)
	}
	now := s.labelOf(it)
	switch {
	case now == v.Label && it.answer != nil:
		return nil
	case now != v.Was && now != "":
		return refusef("Another tab has labelled this document “%s”. Answer again to change that.", now)
	}
	e := entryOf(it.doc, v.Label)
	switch {
	case it.answer == nil:
		e.Apart = e.Text == "" || s.log.Find(e.Key()) != nil
	case it.answer.Apart: // A correction must have the same key, whatever has become of the fields.
		e.Apart, e.Fields = true, it.answer.Fields
	}
	err = s.record(e)
	if err == nil && it.answer == nil {
		it.answer, s.answered = s.log.Find(e.Key()), append(s.answered, it)
	}
	return err
}

// A naming adds a class or, with Was, renames one.
type naming struct {
	Class string `json:"class"`
	Was   string `json:"was"`
	// Merge allows the new name to be another class's.
	Merge bool `json:"merge"`
}

// remove deletes a class that has no documents.
func (s *session) remove(class string) error {
	if n := s.classes()[class]; n > 0 {
		return refusef("“%s” has %s. Merge it into another class instead.", class, output.Count(n, "document"))
	} else if class == "" {
		return refusal("A class needs a name.")
	} else if slices.Contains(s.listed(), class) {
		return refusef("“%s” comes from --classes. Remove its line there, or merge it into another class.", class)
	}
	return s.record(labellog.Entry{Class: class, Remove: true})
}

func (s *session) name(n naming) error {
	name, err := className(n.Class)
	if err != nil {
		return err
	}
	classes := s.classes()
	_, known := classes[n.Was]
	_, taken := classes[name]
	switch {
	case n.Was != "" && !known:
		return refusef("There is no class “%s” any more.", n.Was)
	case name == n.Was:
		return nil
	case taken && (n.Was == "" || !n.Merge):
		return refusef("There is a class “%s” already.", name)
	}
	return s.record(labellog.Entry{Class: name, Was: n.Was})
}
