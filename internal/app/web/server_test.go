package web_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/doccls/doccls/internal/app/web"
)

func TestServeFinishesTheRequestUnderWayAndDropsUnusedConnections(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	unused, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer unused.Close() //nolint:errcheck // Nothing was written.
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stop()
		_ = unused.SetReadDeadline(time.Now().Add(4 * time.Second)) // before net/http gives up on it
		_, err := unused.Read(make([]byte, 1))
		_, _ = io.WriteString(w, err.Error())
	})
	ended := make(chan error)
	go func() {
		ended <- web.Serve(ctx, listener, handler, web.Timeouts{Arrival: time.Minute, Answer: time.Minute})
	}()

	response, err := http.Get(web.URL(listener.Addr()))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	got, _ := io.ReadAll(response.Body)
	if err := <-ended; err != nil || string(got) != "EOF" {
		t.Errorf("the unused connection got %q, and Serve returned %v", got, err)
	}
}

func TestOnlyThisMachinesNamesAndTheServersOwnPagesAreLocal(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		local        bool
	}{
		{"127.0.0.1:8080", "", true},
		{"[::1]:8080", "", true},
		{"LocalHost", "", true},
		{"localhost:8080", "http://localhost:8080", true},
		{"localhost:8080", "http://localhost:3000", false},
		{"127.0.0.1:8080", "https://example.com", false},
		{"127.0.0.1:8080", "null", false},
		{"example.com:8080", "http://example.com:8080", false},
		{"127.0.0.1.example.com", "", false},
	} {
		r := httptest.NewRequest(http.MethodPost, "/", nil)
		r.Host = c.host
		r.Header.Set("Origin", c.origin)
		if err := web.CheckLocal(r); (err == nil) != c.local {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
