package web

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// IsLoopback reports whether only this machine can reach a listener's address.
func IsLoopback(addr net.Addr) bool {
	tcp, ok := addr.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}

// URL returns the address of a listener, as a browser takes it.
func URL(addr net.Addr) string { return "http://" + addr.String() }

var (
	errForeignHost   = errors.New("this server answers only as localhost or at a loopback address, and the Host header names another")
	errForeignOrigin = errors.New("this server does not answer the pages of other sites")
	crossOrigin      = http.NewCrossOriginProtection()
)

// CheckLocal refuses what a foreign page has a browser send to a server on
// loopback: a request from another origin, or one under a name that the page's
// owner has pointed at this machine.
func CheckLocal(r *http.Request) error {
	name := (&url.URL{Host: r.Host}).Hostname()
	addr, _ := netip.ParseAddr(name) // The zero address is not loopback.
	if !addr.IsLoopback() && !strings.EqualFold(name, "localhost") {
		return errForeignHost
	}
	return CheckOrigin(r)
}

// CheckOrigin refuses a request from another origin's page, but for GET and
// HEAD, whose answers the browser keeps from that page.
func CheckOrigin(r *http.Request) error {
	if crossOrigin.Check(r) != nil {
		return errForeignOrigin
	}
	return nil
}
