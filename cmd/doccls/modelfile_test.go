//go:build unix

package main

import (
	"os"
	"testing"
)

func TestARunningVerbDoesNotNeedItsModelsFile(t *testing.T) {
	withSamples(t)
	model := contentOf(t, "mail.model")
	for verb, flag := range map[string]string{"classify": "--format=json", "filter": "--keep=delivery"} {
		noError(t, fileTree{"mail.model": model}.write("."))
		p := startProcess(t, verb, "mail.model", "-", flag)
		ask := func() string {
			p.send(t, `{"id":"a","text":"Where is my parcel?"}`+"\n")
			return p.receive(t)
		}
		want := ask()
		for i, harm := range []func() error{
			func() error { return os.WriteFile("mail.model", make([]byte, len(model)), 0o666) },
			func() error { return os.Truncate("mail.model", 0) },
			func() error { return os.Remove("mail.model") },
		} {
			noError(t, harm())
			if got := ask(); got != want {
				t.Errorf("%s, after harm %d: got %s, want %s", verb, i, got, want)
			}
		}
		noError(t, p.in.Close())
		p.ends(t, exitDone)
	}
}
