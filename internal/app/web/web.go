package web

import (
	_ "embed" // for Style and Script
	"net/http"
)

// Style is the common style sheet: light and dark, and down to a phone's width.
// A page's own rules come after it, and take their colours from its variables.
//
//go:embed style.css
var Style string

// Script is the module that the pages' scripts import as dom.js.
//
//go:embed dom.js
var Script string

const servedPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// Secure confines the pages of next to their own server. Scripts and styles must
// be files of it: inline ones, and style attributes, are refused.
func Secure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", servedPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		next.ServeHTTP(w, r)
	})
}
