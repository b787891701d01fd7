// Package web holds what all of doccls's pages share: one look, and a content
// security policy under which a user's text cannot become a script or a request.
package web
