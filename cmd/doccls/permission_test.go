//go:build unix

package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFileThatMayNotBeReadIsSkippedAndNamed(t *testing.T) {
	withSamples(t)
	noError(t, fileTree{"mail/bug/private.txt": "the app crashes"}.write("."))
	noError(t, filepath.Walk(".", func(path string, _ os.FileInfo, _ error) error { return os.Chmod(path, 0o777) }))
	noError(t, os.Chmod("mail/bug/private.txt", 0))
	if os.Geteuid() == 0 { // Root may read anything.
		const nobody = 65534
		if err := syscall.Seteuid(nobody); err != nil {
			t.Skipf("cannot stop being root: %v", err)
		}
		defer func() { noError(t, syscall.Seteuid(0)) }()
	}
	training := invoke(t, exitSkipped, "train", "mail", "-o", "again.model")
	mentions(t, training.stderr, "private.txt: permission denied")
	mentions(t, training.stdout, "200 documents")
	got := invoke(t, exitSkipped, "classify", "mail.model", "mail/bug/private.txt", "inbox/letter.txt")
	mentions(t, got.stderr, "private.txt: permission denied")
	mentions(t, got.stdout, "(unreadable)", "letter.txt")
}
