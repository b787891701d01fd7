package serve

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// eventually waits for what another goroutine is about to do.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func (c *capacity) isIdle() bool { return len(c.slots)+len(c.heavySlots) == 0 && c.held.Load() == 0 }

func TestWhatIsTooLargeGets413(t *testing.T) {
	s := start(t, demoModel(t, "norm(words(1))"), func(o *Options) { o.Reader.MaxText, o.Limits.MaxExplain = 1000, 6 })
	const tooLarge = http.StatusRequestEntityTooLarge
	ofSize := func(n int) string { return parcel + strings.Repeat(" ", n-len(parcel)) }
	list := func(n int) string { return `{"documents":["a"` + strings.Repeat(`,"a"`, n-1) + "]}" }

	s.ask(classify(ofSize(1<<20))).gets(http.StatusOK, "delivery")
	s.ask(classify(ofSize(1<<20+1))).gets(tooLarge, "--max-body")
	// Neither of these bodies ever ends.
	s.ask(classify("", "Content-Length: 1000000000000")).gets(tooLarge, "--max-body")
	s.ask(classify(fmt.Sprintf("%x\r\n%s", 1<<30, ofSize(1<<21)), "Transfer-Encoding: chunked")).gets(tooLarge, "--max-body")

	s.ask(classify(list(100))).gets(http.StatusOK, `"id":"100"`)
	s.ask(classify(list(101))).gets(tooLarge, "--max-batch")
	s.ask(classify("text\n"+strings.Repeat("a\n", 101), "Content-Type: text/csv")).gets(tooLarge, "--max-batch")
	s.ask(classify(`{"text":"`+strings.Repeat("a", 1001)+`"}`)).gets(tooLarge, "--max-text")
	s.ask(classify(strings.Repeat("a ", 1001), "Content-Type: text/html")).gets(tooLarge, "--max-text")
	s.ask(written("POST /v1/explain", `{"text":"parcel"}`)).gets(http.StatusOK, "delivery")
	s.ask(written("POST /v1/explain", `{"text":"parcels"}`)).gets(tooLarge, "--max-explain")
	s.stillAnswers()
	eventually(t, "nothing is held", s.capacity.isIdle)
}

func TestSlowClientsGet408AndHoldUpNobody(t *testing.T) {
	path := demoModel(t, "norm(words(1))")
	begun := classify(parcel[:9], "Content-Length: 100")

	patient := start(t, path, func(o *Options) { o.Limits.MaxConcurrent = 1 })
	for range 20 {
		patient.ask(begun)
	}
	patient.stillAnswers()

	strict := start(t, path, func(o *Options) { o.Limits.ReadTimeout = 250 * time.Millisecond })
	strict.ask(begun).gets(http.StatusRequestTimeout, "--read-timeout")
}

func TestLargeBodiesShareABoundedMemory(t *testing.T) {
	s := start(t, demoModel(t, "norm(words(1))"), func(o *Options) { o.Limits.MaxMemory = 4 << 20 })
	large := classify(parcel + strings.Repeat(" ", 600_000))
	first := s.ask(large[:len(large)-1])
	eventually(t, "the first body is held", func() bool { return s.capacity.held.Load() > 600_000 })
	s.ask(large).gets(http.StatusServiceUnavailable, "busy")
	s.stillAnswers()
	first.send(" ").gets(http.StatusOK, "delivery")
	s.ask(large).gets(http.StatusOK, "delivery")
}

func TestLongTextsWaitForMemoryAndShortOnesDoNot(t *testing.T) {
	long := classify(strings.Repeat("my parcel ", 10_000), "Content-Type: text/plain")
	s := start(t, demoModel(t, "norm(chars(3))"), func(o *Options) { o.Limits.MaxMemory = 8 << 20 })
	release, err := s.capacity.scoring.reserve(t.Context(), 1<<40)
	must(t, err)
	waiting := s.ask(long)
	eventually(t, "the long text is at work", func() bool { return len(s.capacity.slots) == 1 })
	s.stillAnswers()
	must(t, waiting.SetReadDeadline(time.Now().Add(100*time.Millisecond)))
	if _, err := waiting.Read(make([]byte, 1)); err == nil {
		t.Fatal("it was answered with no memory to spare")
	}
	release()
	must(t, waiting.SetReadDeadline(time.Now().Add(time.Minute)))
	waiting.gets(http.StatusOK, `"label":"`)

	kernel := start(t, demoModel(t, "gaussian(norm(chars(3)), sigma=1)"), func(o *Options) { o.Limits.MaxMemory = 8 << 20 })
	kernel.ask(long).gets(http.StatusRequestEntityTooLarge, "--max-memory")
}

// Left alone, each of these requests would take minutes.
func TestWorkStopsWithItsRequest(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a slot")
	}
	path := modelFile(t, corpora.Slice([]corpora.Document{
		{Text: "Where is my parcel?", Labels: []string{"delivery"}}, {Text: "I paid twice", Labels: []string{"billing"}},
	}), classifier.Options{Kernel: "norm(subsequence(4))"})
	long := `{"text":"` + strings.Repeat("where is my parcel ", 20_000) + `"}`
	slow := []string{
		classify(long), written("POST /v1/explain", long),
		classify(strings.Repeat("*a_ ", 200_000), "Content-Type: text/markdown"),
	}

	hasty := start(t, path, func(o *Options) { o.Limits.Timeout = 50 * time.Millisecond })
	for _, request := range slow {
		hasty.ask(request).gets(http.StatusServiceUnavailable, "--timeout")
		eventually(t, "the work has stopped at the timeout", hasty.capacity.isIdle)
	}

	s := start(t, path, func(o *Options) { o.Limits.MaxConcurrent = 4 })
	var waiting []client
	for _, request := range slow {
		waiting = append(waiting, s.ask(request))
	}
	eventually(t, "all are at work", func() bool { return len(s.capacity.slots) == len(slow) })
	if s.ask(slow[0]).gets(http.StatusServiceUnavailable, "--max-concurrent").Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	s.stillAnswers()
	for _, c := range waiting {
		must(t, c.Close())
	}
	eventually(t, "the work has stopped with its clients gone", s.capacity.isIdle)
}
