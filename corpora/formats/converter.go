package formats

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"github.com/doccls/doccls/internal/base/setting"
)

// A Converter is another program that prints the text of a file.
type Converter struct {
	// Extension names the files that it reads, without the dot and in any case.
	Extension string
	// Command is the program and its arguments, run with no shell. In them, {}
	// stands for the path of a private copy of the file. Without {}, that path
	// is added as the last argument.
	Command []string
}

// ParseConverter reads "EXT=COMMAND". White space parts the command's words,
// except inside single or double quotes. No other character is special.
func ParseConverter(s string) (Converter, error) {
	ext, command, _ := strings.Cut(s, "=")
	c := Converter{Extension: strings.ToLower(strings.TrimPrefix(strings.TrimSpace(ext), "."))}
	var word []rune
	var quote rune
	inWord := false
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word, inWord = append(word, r), true
		case inWord:
			c.Command = append(c.Command, string(word))
			word, inWord = nil, false
		}
	}
	if quote != 0 {
		return Converter{}, fmt.Errorf("%q has a quote that is not closed", s)
	}
	if c.Extension == "" || strings.ContainsAny(c.Extension, `./\ *`) || len(c.Command) == 0 {
		return Converter{}, fmt.Errorf("%q is not EXT=COMMAND, such as 'doc=antiword {}'", s)
	}
	return c, nil
}

func (s *Set) converter(ext string) (Converter, bool) {
	for _, c := range slices.Backward(s.converters) {
		if ext != "" && len(c.Command) > 0 && strings.EqualFold(c.Extension, ext) {
			return c, true
		}
	}
	return Converter{}, false
}

// convert adds the text that the user's converter prints.
func (x *extraction) convert(ext string, file spooledFile) error {
	c, _ := x.set.converter(ext)
	path, err := exec.LookPath(c.Command[0])
	if err != nil {
		return setting.Errorf("the converter given with %v cannot run: %w", setting.Converters, err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// The output is cached as printed, since decoding depends on the options.
	method := fmt.Sprintf("%s %q %d %d", ext, c.Command, info.Size(), info.ModTime().UnixNano())
	start := len(x.text.bytes)
	p := program{what: "the converter " + c.Command[0], command: c.Command}
	err = x.cached(method, file, func() error { return x.run(p, ext, file.fromStart(), &x.text) })
	if err != nil {
		return err
	}
	output := bytes.Clone(x.text.bytes[start:])
	x.text.bytes = x.text.bytes[:start]
	return x.plain(bytes.NewReader(output), "")
}

// converterFor is the setting that hands files with this extension to a program.
func converterFor(ext string) setting.Setting {
	return setting.Converters.To("'" + ext + "=COMMAND'")
}
