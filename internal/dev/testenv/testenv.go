// Package testenv gives tests their surroundings: a fixed seed, and the real
// corpora where a copy lies beside the checkout.
package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

// Shared returns the path of rel in the folder "shared" beside the checkout,
// and skips the test if it is not there.
func Shared(t testing.TB, rel string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(rel))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs ../shared/%s, which is not part of the repository", rel)
	}
	return path
}

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatal("the test is not running inside the module")
		}
		dir = filepath.Dir(dir)
	}
}

// Seed makes property tests repeat the same cases. Call it from TestMain
// before m.Run; the flag -rapid.seed still overrules it.
func Seed() {
	if f := flag.Lookup("rapid.seed"); f != nil {
		if err := f.Value.Set("1"); err != nil {
			panic(err)
		}
	}
}
