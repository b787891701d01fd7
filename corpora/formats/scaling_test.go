package formats

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkDOCX shows by its MB/s whether the cost grows faster than the file.
func BenchmarkDOCX(b *testing.B) {
	for _, paragraphs := range []int{50_000, 500_000} {
		b.Run(fmt.Sprint(paragraphs), func(b *testing.B) {
			body := strings.Repeat(paragraph("The quick brown fox jumps over the lazy dog, and then again."), paragraphs)
			file := docx(body)
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				read(b, "a.docx", file)
			}
		})
	}
}
