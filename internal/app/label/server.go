package label

import (
	"crypto/rand"
	"crypto/subtle"
	_ "embed" // for the page
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/doccls/doccls/internal/app/web"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
	//go:embed picker.js
	pickerJS string
	//go:embed match.js
	matchJS string
)

const (
	maxRequest = 64 << 10
	// mostRecent is how many earlier answers a new tab can go back through.
	mostRecent = 500
)

// page returns the page and all that it calls, for a server on loopback. They
// lie under a random path, and whoever does not know that gets nothing.
func (s *session) page() (handler http.Handler, path string) {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", web.File("text/html", pageHTML))
	mux.Handle("GET /page.css", web.File("text/css", pageCSS))
	mux.Handle("GET /page.js", web.File("text/javascript", pageJS))
	mux.Handle("GET /picker.js", web.File("text/javascript", pickerJS))
	mux.Handle("GET /match.js", web.File("text/javascript", matchJS))
	mux.Handle("GET /dom.js", web.File("text/javascript", web.Script))
	mux.Handle("GET /style.css", web.File("text/css", web.Style))
	// All calls are POST, since the origin of a GET is not checked.
	mux.Handle("POST /start", s.call(s.onStart))
	mux.Handle("POST /next", s.call(s.onNext))
	mux.Handle("POST /show", s.call(s.onShow))
	mux.Handle("POST /answer", s.call(s.onAnswer))
	mux.Handle("POST /class", s.call(func(r request, _ *reply) error { return s.name(r.Naming) }))
	mux.Handle("POST /remove", s.call(func(r request, _ *reply) error { return s.remove(r.Naming.Class) }))
	mux.Handle("POST /save", s.call(func(request, *reply) error { return s.startSaving() }))
	mux.Handle("POST /file", s.call(func(request, *reply) error { return s.startFiling() }))
	mux.Handle("POST /status", s.call(s.onStatus))
	mux.Handle("POST /leave", s.call(s.onLeave))
	mux.HandleFunc("POST /search", func(w http.ResponseWriter, r *http.Request) {
		if q, ok := decode[query](w, r); ok {
			encode(w, http.StatusOK, s.search(r.Context(), q))
		}
	})
	token := rand.Text()
	return web.Secure(guard(token, mux)), "/" + token + "/"
}

func guard(token string, next http.Handler) http.Handler {
	next = http.StripPrefix("/"+token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		offered, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		err := web.CheckLocal(r)
		switch {
		case err != nil:
			http.Error(w, err.Error(), http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(offered), []byte(token)) != 1:
			http.Error(w, "Open the address that doccls label printed. It is new at every start.", http.StatusForbidden)
		case !inside:
			http.Redirect(w, r, "/"+token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// A request has the parts that its call needs.
type request struct {
	// Tab is a name that each tab makes up for itself.
	Tab string `json:"tab"`
	// Number is an item's, and Whole asks for all of its text.
	Number  int     `json:"number"`
	Whole   bool    `json:"whole"`
	Verdict verdict `json:"verdict"`
	Naming  naming  `json:"naming"`
	// Then is the item to show after an answer, in place of the next question.
	Then *int `json:"then"`
}

type reply struct {
	Error  string `json:"error,omitempty"`
	Status status `json:"status"`
	Card   *card  `json:"card"`
	// Recent are the numbers of the items that were answered last.
	Recent []int `json:"recent,omitempty"`
}

// call runs an action under the session's lock, and adds the status to its reply.
func (s *session) call(action func(request, *reply) error) http.HandlerFunc {
	act := func(req request) (rep reply, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		err = action(req, &rep)
		rep.Status = s.status()
		return rep, err
	}
	return func(w http.ResponseWriter, r *http.Request) {
		req, ok := decode[request](w, r)
		if !ok {
			return
		}
		rep, err := act(req)
		if rep.Card != nil {
			rep.Card.complete(rep.Status.Classes, s.opts.Training.Schema.Text, req.Whole)
		}
		code := http.StatusOK
		if _, refused := errors.AsType[refusal](err); refused {
			code, rep.Error = http.StatusConflict, err.Error()
		} else if err != nil {
			code, rep.Error = http.StatusInternalServerError, "That was not saved: "+err.Error()+". Your earlier answers are safe."
		}
		encode(w, code, rep)
	}
}

func decode[T any](w http.ResponseWriter, r *http.Request) (value T, ok bool) {
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&value)
	if err != nil {
		http.Error(w, "The request cannot be read: "+err.Error(), http.StatusBadRequest)
	}
	return value, err == nil
}

func encode[T any](w http.ResponseWriter, code int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(value) // The client has gone.
}

func (s *session) item(number int) (*item, error) {
	if number < 0 || number >= len(s.pile.items) {
		return nil, refusal("There is no such document.")
	}
	return s.pile.items[number], nil
}

func (s *session) onStart(r request, rep *reply) error {
	for _, it := range s.answered[max(0, len(s.answered)-mostRecent):] {
		rep.Recent = append(rep.Recent, it.number)
	}
	return s.onNext(r, rep)
}

func (s *session) onNext(r request, rep *reply) error {
	c := s.next(r.Tab)
	rep.Card = s.card(c.item, c.why)
	return nil
}

func (s *session) onShow(r request, rep *reply) error {
	it, err := s.item(r.Number)
	if c := s.claims[r.Tab]; c.item == it {
		rep.Card = s.card(it, c.why)
	} else {
		rep.Card = s.card(it, "")
	}
	return err
}

// onAnswer replies with the next item or, after a refusal, with this one as it now is.
func (s *session) onAnswer(r request, rep *reply) error {
	it, err := s.item(r.Number)
	if err != nil {
		return err
	}
	err = s.answer(it, r.Verdict)
	if err == nil && r.Then != nil {
		return s.onShow(request{Tab: r.Tab, Number: *r.Then}, rep)
	} else if err == nil {
		return s.onNext(r, rep)
	}
	if _, refused := errors.AsType[refusal](err); refused {
		rep.Card = s.card(it, "")
	}
	return err
}

func (s *session) onStatus(request, *reply) error {
	s.noticeUndo()
	return nil
}

func (s *session) onLeave(r request, _ *reply) error {
	delete(s.claims, r.Tab)
	return nil
}
