package table

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/transform"
)

func TestNaNIsReplacedAcrossReads(t *testing.T) {
	text := iotest.OneByteReader(strings.NewReader(`[NaN,"\"NaN\\",-Infinity,-1,Infinity]Na`))
	got, err := io.ReadAll(transform.NewReader(text, new(nanToNull)))
	if want := `[null,"\"NaN\\",null,-1,null]Na`; string(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
