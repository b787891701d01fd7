package chromium

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// The widths, in pixels, of a desktop's window and a phone's.
const (
	Wide   = 1280
	Narrow = 360
)

// A Browser is one tab. Its methods fail the test if the browser does.
type Browser struct {
	// Context runs further chromedp actions in the tab.
	Context context.Context

	t                    testing.TB
	clicked              time.Duration
	mu                   sync.Mutex
	requests, complaints []string
}

// Start starts a browser that ends with the test, or skips the test if there is
// none on the PATH.
func Start(t testing.TB) *Browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // It does not start as root otherwise.
	}
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancel)
	return newTab(ctx, t)
}

// NewTab opens another tab of the same browser, which ends with the test t.
func (b *Browser) NewTab(t testing.TB) *Browser {
	t.Helper()
	return newTab(b.Context, t)
}

func newTab(ctx context.Context, t testing.TB) *Browser {
	t.Helper()
	ctx, cancel := chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &Browser{Context: ctx, t: t}
	b.Check(chromedp.Do(ctx))
	b.Check(chromedp.Listen(ctx, b.record))
	return b
}

func (b *Browser) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	case *log.EventEntryAdded:
		b.complaints = append(b.complaints, e.Entry.Text)
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		b.complaints = append(b.complaints, fmt.Sprint("console.", e.Type))
	}
}

// Check ends the test if an action failed.
func (b *Browser) Check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Open loads a page in a window of this width.
func (b *Browser) Open(address string, width int64) {
	b.t.Helper()
	b.mu.Lock()
	b.requests, b.complaints = nil, nil
	b.mu.Unlock()
	b.Check(chromedp.Do(b.Context, chromedp.EmulateViewport(width, 800), chromedp.Navigate(address)))
}

// Evaluate returns the value of a JavaScript expression in the page.
func Evaluate[T any](b *Browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.Context, chromedp.Evaluate[T](expression))
	b.Check(err)
	return value
}

// Press types keys into whatever has the focus.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	b.Check(chromedp.Do(b.Context, chromedp.KeyEvent(keys)))
}

// A Point is a place in the window.
type Point struct{ X, Y float64 }

// Centre returns that of the first element that a selector finds, once it is in view.
func (b *Browser) Centre(selector string) Point {
	b.t.Helper()
	e := fmt.Sprintf("document.querySelector(%q)", selector)
	b.Until(e + "?.checkVisibility()")
	return Evaluate[Point](b, e+".scrollIntoView({block: 'nearest'}); (r => ({X: r.x + r.width/2, Y: r.y + r.height/2}))("+e+".getBoundingClientRect())")
}

// Click clicks an element with the mouse.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.ClickAt(b.Centre(selector), 1)
}

// ClickAt clicks whatever is at a point, as the nth click in a row: 2 ends a double click.
// First clicks are dated a minute apart, so that a test's pace never joins them.
func (b *Browser) ClickAt(p Point, nth int) {
	b.t.Helper()
	if nth == 1 {
		b.clicked += time.Minute
	}
	dated := func(p *input.DispatchMouseEventParams) {
		p.Timestamp = input.TimeSinceEpoch(time.Now().Add(b.clicked).Unix())
	}
	b.Check(chromedp.Do(b.Context, chromedp.MouseClickXY(p.X, p.Y, chromedp.ClickCount(nth), dated)))
}

// Text returns what the first element that a selector finds shows, with each run of
// white space as one space.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return strings.Join(strings.Fields(Evaluate[string](b, fmt.Sprintf("document.querySelector(%q)?.innerText ?? ''", selector))), " ")
}

// Texts returns the text of each element that a selector finds.
func (b *Browser) Texts(selector string) []string {
	b.t.Helper()
	return Evaluate[[]string](b, fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector))
}

// Until waits for a JavaScript expression to be true.
func (b *Browser) Until(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !Evaluate[bool](b, "!!("+condition+")"); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\n%q\n%s", condition, b.Complaints(), Evaluate[string](b, "document.body.innerText"))
		}
	}
}

// Overflow returns by how many pixels the page is wider than its window.
func (b *Browser) Overflow() int {
	b.t.Helper()
	return Evaluate[int](b, "document.documentElement.scrollWidth - document.documentElement.clientWidth")
}

// Requests returns the addresses asked for since Open.
func (b *Browser) Requests() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

// Complaints returns what reached the console since Open: exceptions, failed
// requests and breaches of the page's policy.
func (b *Browser) Complaints() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.complaints)
}
