package formats

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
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
	program, err := exec.LookPath(c.Command[0])
	if err != nil {
		return setting.Errorf("the converter given with %v cannot run: %w", setting.Converters, err)
	}
	info, err := os.Stat(program)
	if err != nil {
		return err
	}
	// The output is cached as printed, since decoding depends on the options.
	method := fmt.Sprintf("%s %q %d %d", ext, c.Command, info.Size(), info.ModTime().UnixNano())
	start := len(x.text.bytes)
	if err := x.cached(method, file, func() error { return c.run(ext, file, &x.text, x.set.timeout) }); err != nil {
		return err
	}
	output := bytes.Clone(x.text.bytes[start:])
	x.text.bytes = x.text.bytes[:start]
	return x.plain(bytes.NewReader(output), "")
}

// run gives the program a copy under a fixed name, so that a file can come from
// an archive or a mail, and its own name is never taken for an option.
func (c Converter) run(ext string, file spooledFile, text *pendingText, timeout time.Duration) error {
	dir, err := os.MkdirTemp("", "doccls-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	input, err := os.Create(filepath.Join(dir, "input."+ext))
	if err != nil {
		return err
	}
	_, err = io.Copy(input, file.fromStart())
	if err := errors.Join(err, input.Close()); err != nil {
		return err
	}
	var args []string
	for _, arg := range c.Command[1:] {
		args = append(args, strings.ReplaceAll(arg, "{}", input.Name()))
	}
	if slices.Equal(args, c.Command[1:]) {
		args = append(args, input.Name())
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Command[0], args...)
	var complaint lastBytes
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	cmd.Stdout = converterOutput{text, cancel}
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return tooSlow("the converter "+c.Command[0], timeout)
		}
		if said := bytes.TrimSpace(complaint); len(said) > 0 {
			err = fmt.Errorf("%w: %q", err, said)
		}
		return fmt.Errorf("the converter %s failed: %w", c.Command[0], err)
	}
	return nil
}

// converterOutput stops a converter that prints more text than is allowed.
type converterOutput struct {
	text *pendingText
	kill func()
}

func (o converterOutput) Write(p []byte) (int, error) {
	if o.text.add(p); o.text.full {
		o.kill()
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (l *lastBytes) Write(p []byte) (int, error) {
	b := append(*l, p...)
	*l = b[max(0, len(b)-300):]
	return len(p), nil
}

// converterFor is the setting that hands files with this extension to a program.
func converterFor(ext string) setting.Setting {
	return setting.Converters.To("'" + ext + "=COMMAND'")
}
