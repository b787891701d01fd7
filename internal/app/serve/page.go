package serve

import _ "embed" // for the page

// The page on which to try a text or a file.
var (
	//go:embed page.html
	pageHTML string
	//go:embed page.js
	pageScript string
	//go:embed page.css
	pageStyle string
)
