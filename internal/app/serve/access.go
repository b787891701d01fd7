package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/doccls/doccls/internal/app/web"
)

// Access says who is answered. With the zero Access, those are the programs on
// this machine and the server's own page.
type Access struct {
	// Token, unless it is empty, is what a request must bear. No browser sends it
	// unasked, so a request's host and origin then do not matter.
	Token string
	// AnyHost answers under any name, as a server behind a proxy must.
	AnyHost bool
}

// ReadToken returns the one token in a file.
func ReadToken(path string) (string, error) {
	b, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(b), "\ufeff"))
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", fmt.Errorf("%s: expected a token, as one line of ASCII", path)
	}
	return token, nil
}

func (a Access) check(w http.ResponseWriter, r *http.Request, open bool) error {
	var foreign error
	switch {
	case a.Token == "" && a.AnyHost:
		foreign = web.CheckOrigin(r)
	case a.Token == "":
		foreign = web.CheckLocal(r)
	case !open && !a.isBorneBy(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return problemf(http.StatusUnauthorized, `send the server's token in the header "Authorization: Bearer TOKEN"`)
	}
	if foreign != nil {
		return problemf(http.StatusForbidden, "%v; with --token-file it answers whoever has the token", foreign)
	}
	return nil
}

// isBorneBy compares hashes, so that its time tells nothing even of the token's length.
func (a Access) isBorneBy(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(a.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}
