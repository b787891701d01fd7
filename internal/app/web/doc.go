// Package web holds what all of doccls's pages and servers share: one look, a
// content security policy under which a user's text cannot become a script or a
// request, the refusal of foreign pages, and a server that ends gracefully.
package web
