package serve

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	m.Run()
}

func TestOneTextIsTheRowThatParsingGives(t *testing.T) {
	pieces := func(from ...string) *rapid.Generator[[]string] { return rapid.SliceOfN(rapid.SampledFrom(from), 0, 2) }
	outside := pieces(" ", "\n", "}", "[", "]", `,"top":1`, "1")
	inside := pieces("a", "é", "\xe9", `"`, `\"`, `\`, `\u00e9`, "\n", "}")
	taken := 0
	rapid.Check(t, func(t *rapid.T) {
		draw := func(g *rapid.Generator[[]string]) string { return strings.Join(g.Draw(t, "pieces"), "") }
		before, text, after, last := draw(outside), draw(inside), draw(outside), draw(outside)
		for _, around := range [][3]string{{before}, {1: after}, {2: last}, {before, after, last}} {
			body := []byte(`{"text":` + around[0] + `"` + text + `"` + around[1] + "}" + around[2])
			if !isOneText(body) {
				continue
			}
			taken++
			var plain request
			var got, want map[string]string
			if err := plain.parseJSON(body, Limits{}); err != nil {
				t.Fatalf("%q: %v", body, err)
			}
			_, _ = json.Unmarshal(body, &got), json.Unmarshal(plain.rows[0].object, &want)
			if len(got) != 1 || !reflect.DeepEqual(got, want) || !plain.rows[0].bare || plain.changesPolicy() {
				t.Fatalf("%q is parsed as %+v", body, plain)
			}
		}
	})
	if taken == 0 {
		t.Error("no body took the short way")
	}
}
