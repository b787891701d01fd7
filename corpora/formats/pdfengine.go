package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/setting"
)

// pdfEngines lends each goroutine that meets a PDF an engine of its own. They
// share pdfium's machine code, which the first of them compiles.
type pdfEngines struct {
	cacheDir  string
	timeout   time.Duration
	slowStart func()

	mu   sync.Mutex
	code wazero.CompilationCache
	idle []*pdfEngine
}

// A pdfEngine reads one PDF at a time, each in a fresh instance of pdfium.
type pdfEngine struct {
	pool   pdfium.Pool
	stop   context.CancelFunc // interrupts it for good
	memory pdfMemory
}

// run calls read with an instance of pdfium that is bounded in time and memory.
func (p *pdfEngines) run(ctx context.Context, maxUnpacked int64, read func(pdfium.Pdfium) error) error {
	engine, err := p.take()
	if err != nil {
		return fmt.Errorf("starting the PDF engine: %w", err)
	}
	engine.memory.limit, engine.memory.refused = uint64(min(max(maxUnpacked/4, pdfStartMemory), 4<<30)), false
	instance, err := engine.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return errors.Join(fmt.Errorf("starting the PDF engine: %w", err), engine.close())
	}
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	spare := context.AfterFunc(limited, engine.stop)
	err = read(instance)
	_ = instance.Close()
	if engine.memory.refused {
		err = overLimit(setting.MaxUnpacked,
			fmt.Sprintf("the PDF needs more than %s of memory to unpack", bytesize.Size(engine.memory.limit)))
	}
	if !spare() {
		_ = engine.close()
		return cmp.Or(ctx.Err(), tooSlow("reading the PDF", p.timeout))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, engine)
	return err
}

func (p *pdfEngines) take() (*pdfEngine, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.idle); n > 0 {
		engine := p.idle[n-1]
		p.idle = p.idle[:n-1]
		return engine, nil
	}
	if p.code == nil && p.slowStart != nil {
		defer time.AfterFunc(time.Second, p.slowStart).Stop()
	}
	if p.code == nil && p.cacheDir != "" {
		if engine, err := p.startFromDisk(); err == nil {
			return engine, nil
		}
	}
	if p.code == nil {
		p.code = wazero.NewCompilationCache()
	}
	return startPDFEngine(p.code)
}

// startFromDisk starts the first engine with its code kept in the cache folder.
func (p *pdfEngines) startFromDisk() (*pdfEngine, error) {
	dir := filepath.Join(p.cacheDir, "pdf-engine")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	code, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	engine, err := startPDFEngine(code)
	if err != nil {
		// Damaged code would otherwise cost every later run a compilation.
		return nil, errors.Join(err, code.Close(context.Background()), os.RemoveAll(dir))
	}
	p.code = code
	return engine, nil
}

func startPDFEngine(code wazero.CompilationCache) (*pdfEngine, error) {
	engine := new(pdfEngine)
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	ctx, engine.stop = context.WithCancel(experimental.WithMemoryAllocator(ctx, &engine.memory))
	var err error
	engine.pool, err = webassembly.Init(webassembly.Config{
		Context:  ctx,
		MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), // empty: the default mounts the whole file system
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(code).
			WithCloseOnContextDone(true),
	})
	if err != nil {
		engine.stop()
		return nil, err
	}
	return engine, nil
}

func (e *pdfEngine) close() error {
	defer e.stop()
	return e.pool.Close()
}

func (p *pdfEngines) close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, engine := range p.idle {
		err = errors.Join(err, engine.close())
	}
	if p.code != nil {
		err = errors.Join(err, p.code.Close(context.Background()))
	}
	p.idle, p.code = nil, nil
	return err
}

// pdfStartMemory is enough for pdfium to read an ordinary PDF.
const pdfStartMemory = 32 << 20

// pdfMemory is the linear memory of an engine's current instance. It refuses to
// grow past a limit, which is what stops a stream that unpacks without end.
type pdfMemory struct {
	limit   uint64
	refused bool
	start   []byte // kept from one PDF to the next
	current []byte
}

func (m *pdfMemory) Allocate(_, _ uint64) experimental.LinearMemory {
	if m.start == nil {
		m.start = make([]byte, 0, pdfStartMemory)
	}
	clear(m.start)
	m.start = m.start[:0]
	m.current = m.start
	return m
}

func (m *pdfMemory) Reallocate(size uint64) []byte {
	switch {
	case size > m.limit:
		m.refused = true
		return nil
	case size <= pdfStartMemory:
		m.start = m.start[:size]
	case size > uint64(cap(m.current)):
		// One step to the limit copies once; untouched pages cost nothing.
		m.current = append(make([]byte, 0, m.limit), m.current...)
	}
	m.current = m.current[:size]
	return m.current
}

func (m *pdfMemory) Free() { m.current = nil }
