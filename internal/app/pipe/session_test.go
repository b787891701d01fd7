package pipe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/base/frame"
)

// column returns the two arrays of a list of strings.
func column(cells ...string) [][]byte {
	offsets := []int64{0}
	for i, cell := range cells {
		offsets = append(offsets, offsets[i]+int64(len(cell)))
	}
	return [][]byte{bytesOf(offsets), []byte(strings.Join(cells, ""))}
}

func message(head string, arrays ...[]byte) []byte {
	var b bytes.Buffer
	for _, piece := range append([][]byte{[]byte(head)}, arrays...) {
		_ = frame.Write(&b, 0, piece)
	}
	_ = frame.Write(&b, frame.End, nil)
	return b.Bytes()
}

func TestARequestCutShortGetsNoReply(t *testing.T) {
	whole := message(fmt.Sprintf(`{"protocol":%d,"verb":"hello"}`, Protocol), column("a")...)
	for n := range len(whole) {
		var out bytes.Buffer
		if err := new(Session).Serve(t.Context(), bytes.NewReader(whole[:n]), &out); err != nil || out.Len() > 0 {
			t.Errorf("%d of %d bytes gave %q, %v", n, len(whole), &out, err)
		}
	}
}

func TestARequestThatMakesNoSenseGetsAFaultAndTheSessionGoesOn(t *testing.T) {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	defer func() { _ = requests.Close() }()
	go func() { _ = new(Session).Serve(t.Context(), in, out) }()
	ask := func(request []byte) (r reply) {
		_, _ = requests.Write(request)
		key, head, _ := frame.Read(replies, nil)
		for key == frame.Progress {
			key, head, _ = frame.Read(replies, nil)
		}
		if key, _, err := frame.Read(replies, nil); key != frame.End || err != nil || json.Unmarshal(head, &r) != nil {
			t.Fatalf("got %q and then key %d, %v", head, key, err)
		}
		return r
	}
	ours := func(rest string) string { return fmt.Sprintf(`{"protocol":%d,%s}`, Protocol, rest) }
	train := ours(`"verb":"train","tables":[{"role":"X","columns":[""],"texts":1,"labels":["a"]}]`)
	for name, request := range map[string][]byte{
		"another release":      message(`{"protocol":1,"verb":"hello"}`),
		"no JSON":              message("PK"),
		"no such model":        message(ours(`"verb":"predict","object":7`)),
		"no such setting":      message(ours(`"verb":"gram","settings":{"colour":["red"]}`)),
		"no arrays":            message(train),
		"offsets past the end": message(train, bytesOf([]int64{0, 9}), []byte("short")),
		"no such class":        message(train, append(column("text"), bytesOf([]int64{0, 1}), bytesOf([]int64{1}))...),
	} {
		if got := ask(request).Fault; got == nil || got.Kind != "process" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := ask(message(ours(`"verb":"hello"`))).Fault; got != nil {
		t.Errorf("got %+v", got)
	}
}
