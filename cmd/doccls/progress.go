package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

// redrawEvery is also the wait before the first bar, so quick work shows none.
const redrawEvery = 100 * time.Millisecond

// A statusWriter is standard error: lines of text and, on a terminal, one
// progress bar below them. It is safe for concurrent use.
type statusWriter struct {
	w       io.Writer
	columns int // 0 unless w is a terminal

	mu       sync.Mutex
	drawn    int // columns that the bar fills now
	nextDraw time.Time
	stage    string
	began    time.Time // when stage was first reported,
	doneThen int       // and how far it had come
}

// progress shows on a terminal that a stage has done so much of total, which is
// 0 if it is unknown. It is cheap enough to call for each document. The bar is
// taken away before anything else is written.
func (a *app) progress(stage string, done, total int) {
	if a.stderr.columns > 0 {
		a.stderr.draw(time.Now(), stage, done, total)
	}
}

func (s *statusWriter) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replaceBar("")
	return s.w.Write(b)
}

func (s *statusWriter) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replaceBar("")
}

func (s *statusWriter) draw(now time.Time, stage string, done, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.nextDraw.IsZero() {
		s.nextDraw = now.Add(redrawEvery)
	}
	if stage != s.stage || done < s.doneThen {
		s.stage, s.began, s.doneThen = stage, now, done
	} else if now.Before(s.nextDraw) {
		return
	}
	if now.Before(s.nextDraw) && s.drawn == 0 {
		return
	}
	s.nextDraw = now.Add(redrawEvery)

	bar := stage
	switch {
	case total > 0:
		const length = 24
		filled := int(length * min(1, max(0, float64(done)/float64(total))))
		bar += fmt.Sprintf(" %s%s %s of %s", strings.Repeat("█", filled), strings.Repeat("░", length-filled),
			output.Thousands(done), output.Thousands(total))
		if spent := now.Sub(s.began); spent > time.Second && s.doneThen < done && done < total {
			left := time.Duration(float64(spent) * float64(total-done) / float64(done-s.doneThen))
			bar += fmt.Sprintf(", about %s left", max(time.Second, left.Round(time.Second)))
		}
	case done > 0:
		bar += " " + output.Thousands(done)
	}
	s.replaceBar(output.Excerpt(bar, s.columns-1))
}

// replaceBar uses no escape code, so it works on every terminal.
func (s *statusWriter) replaceBar(bar string) {
	if bar == "" && s.drawn == 0 {
		return
	}
	_, _ = io.WriteString(s.w, "\r"+strings.Repeat(" ", s.drawn)+"\r"+bar)
	s.drawn = output.Width(bar)
}

// counting returns docs, and shows how many have passed as a stage's progress.
func (a *app) counting(stage string, docs documents) documents {
	return func(yield func(corpora.Document, error) bool) {
		done := 0
		for doc, err := range docs {
			done++
			a.progress(stage, done, 0)
			if !yield(doc, err) {
				return
			}
		}
	}
}
