package serve

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"
	// warningHeader carries what the reader assumed, which classify would print.
	warningHeader = "Doccls-Warning"
	// columnHeader names each column of a table in which no text was found.
	columnHeader = "Doccls-Column"
	// linger is how long the rest of a refused body is taken and thrown away. A
	// client that sends it all before it reads would otherwise see only a reset.
	linger = 2 * time.Second
)

// A problem is an error as RFC 9457 has a server send it.
type problem struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

func (p *problem) Error() string { return p.Detail }

func problemf(status int, format string, args ...any) *problem {
	return &problem{status, http.StatusText(status), flags.Message(fmt.Errorf(format, args...))}
}

// problemOf takes any error that has no status for a fault of what was sent.
func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	isSize := func(s setting.Setting) bool { return s == setting.MaxText || s == setting.MaxUnpacked }
	if e, ok := errors.AsType[*setting.Error](err); ok && slices.ContainsFunc(e.Settings, isSize) {
		return problemf(http.StatusRequestEntityTooLarge, "%w", err)
	}
	return problemf(http.StatusUnprocessableEntity, "%w", err)
}

// refuse answers with an error, and returns its status.
func refuse(w http.ResponseWriter, r *http.Request, err error) int {
	p := problemOf(err)
	if p.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	unread := r.Body != http.NoBody
	if unread {
		w.Header().Set("Connection", "close") // net/http would wait for the body first.
	}
	var body bytes.Buffer
	_ = output.JSON(&body, p) // Numbers and strings always encode.
	send(w, p.Status, problemType, body.Bytes())
	if unread {
		// Each of these fails only if the client has gone.
		control := http.NewResponseController(w)
		_ = control.Flush()
		_ = control.SetReadDeadline(time.Now().Add(linger))
		_, _ = io.Copy(io.Discard, r.Body)
	}
	return p.Status
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // The client has gone.
}

func sendValue[T any](w http.ResponseWriter, value T) error {
	body, err := appendJSON(nil, value)
	if err == nil {
		send(w, http.StatusOK, jsonType, append(body, '\n'))
	}
	return err
}

func appendJSON[T any](b []byte, value T) ([]byte, error) {
	buffer := bytes.NewBuffer(b)
	if err := output.JSON(buffer, value); err != nil {
		return nil, problemf(http.StatusInternalServerError, "%w", err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), nil
}

// doubts are the headers that tell of a reader's first doubts.
type doubts struct{ warnings, columns []string }

func (d *doubts) Warn(doubt error) {
	const most, longest = 5, 300
	if len(d.warnings) < most {
		d.warnings = append(d.warnings, strconv.QuoteToASCII(output.Excerpt(flags.Message(doubt), longest)))
	}
	d.noteColumns(doubt)
}

// A missingColumn is the fault of a table in which no text was found.
type missingColumn interface {
	error
	Columns() []string
}

// noteColumns takes the first columns of the first table that lacks the text.
func (d *doubts) noteColumns(err error) {
	const most, longest = 40, 100
	if table, ok := errors.AsType[missingColumn](err); ok && d.columns == nil {
		for _, name := range table.Columns() {
			if strings.TrimSpace(name) != "" && len(name) <= longest && len(d.columns) < most {
				d.columns = append(d.columns, strconv.QuoteToASCII(name))
			}
		}
	}
}

func (d *doubts) addTo(h http.Header) {
	if d.warnings != nil {
		h[warningHeader] = d.warnings
	}
	if d.columns != nil {
		h[columnHeader] = d.columns
	}
}
