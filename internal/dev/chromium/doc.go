// Package chromium drives a headless Chromium for the tests of pages. It reaches
// files and 127.0.0.1, and no other host.
package chromium
