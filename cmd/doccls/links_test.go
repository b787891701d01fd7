package main

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	root := testenv.Root(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
	// GitHub makes an anchor of a heading by dropping its punctuation.
	anchor := func(heading []string) string {
		return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
	}
	for _, page := range append(pages, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md")) {
		for _, match := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(contentOf(t, page), ""), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
			isWanted := func(heading []string) bool { return anchor(heading) == match[2] }
			if !fileExists(target) || match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(contentOf(t, target), -1), isWanted) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), match[0][1:])
			}
		}
	}
}
