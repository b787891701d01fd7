package filing

import (
	"fmt"
	"hash/crc32"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document/journal"
)

// maxName is the longest name, in bytes, that the usual file systems take.
const maxName = 255

// folderName returns the name of a label's folder: the label itself, with %XX
// for each byte that would lead elsewhere, hide the folder or act on a terminal.
// Windows forbids some more.
func folderName(label string, windows bool) string {
	forbidden := `/\`
	if windows {
		forbidden = `/\<>:"|?*`
	}
	name := journal.PercentEncode(label, func(at int, r rune) bool {
		return strings.ContainsRune(forbidden, r) || unicode.IsControl(r) || at == 0 && r == '.' ||
			windows && (at == 0 && isDevice(label) || at == len(label)-1 && (r == '.' || r == ' '))
	})
	if name == "" {
		return "%"
	}
	if len(name) > maxName {
		return fmt.Sprintf("%s~%08x", output.Head(name, maxName-9), crc32.ChecksumIEEE([]byte(label)))
	}
	return name
}

// isDevice reports whether Windows takes a name for a device.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	switch stem = strings.TrimRight(stem, " "); stem {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	}
	return (strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT")) &&
		utf8.RuneCountInString(stem) == 4 && strings.ContainsAny(stem[3:], "0123456789¹²³")
}

// numbered returns name for n = 1, and then "name (2).ext" and so on.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	ext := path.Ext(name)
	if ext == ".gz" || ext == ".zst" {
		ext = path.Ext(strings.TrimSuffix(name, ext)) + ext
	}
	if len(ext) > 32 {
		ext = ""
	}
	suffix := fmt.Sprintf(" (%d)%s", n, ext)
	return output.Head(strings.TrimSuffix(name, ext), maxName-len(suffix)) + suffix
}

// folded is the same for two names that any file system takes for one.
func folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }
