package serve

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/reload"
	"github.com/doccls/doccls/internal/app/web"
)

// Options configure a Server.
type Options struct {
	// Reader reads uploads and rows.
	Reader corpora.Reader
	// Policy holds the defaults of what a request may ask for.
	Policy classifier.Policy
	Access Access
	Limits Limits
	// Version is the program's, for the OpenAPI description.
	Version string
	// Logf tells the operator of reloads and faults. It gets nothing from a request.
	Logf func(format string, args ...any)
}

// A Server answers with the last sound model that was at one path.
type Server struct {
	Options
	path     string
	model    *reload.File[*servedModel]
	capacity *capacity
	metrics  *metrics
}

// New loads the model at path.
func New(path string, opts Options) (*Server, error) {
	s := &Server{Options: opts, path: path, capacity: newCapacity(opts.Limits)}
	s.metrics = newMetrics(s.capacity)
	var err error
	s.model, err = reload.Open(path, s.load)
	return s, err
}

// Serve answers on listener, and follows the model's file, until ctx ends. It
// returns once the requests under way are finished.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	following.Go(func() { s.follow(ctx) })
	return web.Serve(ctx, listener, s.handler(), s.Limits.timeouts())
}

// A route is what the server does at one path.
type route struct {
	method, path string
	// open routes need no token: they tell nothing of the model or its use.
	open bool
	// answer writes the response, unless it returns an error.
	answer func(http.ResponseWriter, *http.Request) error
}

func (s *Server) routes() []route {
	return []route{
		{http.MethodPost, "/v1/classify", false, s.onDocuments(s.classifying)},
		{http.MethodPost, "/v1/explain", false, s.onDocuments(s.explaining)},
		{http.MethodGet, "/v1/model", false, s.describeModel},
		{http.MethodGet, "/metrics", false, unfailing(s.metrics.handler())},
		{http.MethodGet, "/healthz", true, unfailing(web.File(jsonType, `{"status":"ok"}`+"\n"))},
		{http.MethodGet, "/openapi.json", true, s.describeAPI},
		{http.MethodGet, "/", true, unfailing(web.File("text/html", pageHTML))},
		{http.MethodGet, "/page.js", true, unfailing(web.File("text/javascript", pageScript))},
		{http.MethodGet, "/dom.js", true, unfailing(web.File("text/javascript", web.Script))},
		{http.MethodGet, "/page.css", true, unfailing(web.File("text/css", web.Style+pageStyle))},
	}
}

func unfailing(h http.Handler) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		h.ServeHTTP(w, r)
		return nil
	}
}

func (s *Server) handler() http.Handler {
	routes := s.routes()
	return web.Secure(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		route := find(routes, r.URL.Path)
		status := http.StatusOK
		if err := s.dispatch(route, w, r); err != nil {
			status = refuse(w, r, err)
		}
		s.metrics.observe(route.path, status, time.Since(began))
	}))
}

func find(routes []route, path string) route {
	for _, route := range routes {
		if route.path == path {
			return route
		}
	}
	return route{path: "other", open: true}
}

func (s *Server) dispatch(route route, w http.ResponseWriter, r *http.Request) error {
	if err := s.Access.check(w, r, route.open); err != nil {
		return err
	}
	switch {
	case route.answer == nil:
		return problemf(http.StatusNotFound, "there is no such path; /openapi.json lists them")
	case r.Method != route.method && (r.Method != http.MethodHead || route.method != http.MethodGet):
		w.Header().Set("Allow", route.method)
		return problemf(http.StatusMethodNotAllowed, "%s takes %s", route.path, route.method)
	}
	return route.answer(w, r)
}
