package bytesize_test

import (
	"testing"

	"github.com/doccls/doccls/internal/base/bytesize"
)

func TestUnitsAreDecimalUnlessTheySayBinary(t *testing.T) {
	for text, want := range map[string]bytesize.Size{
		"17": 17, "2MB": 2_000_000, "2 mb": 2_000_000, "1.5k": 1500, "64MiB": 67_108_864, "1G": 1_000_000_000, "1Gi": 1_073_741_824,
	} {
		if got, err := bytesize.Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestWhatIsNoSizeIsRefused(t *testing.T) {
	for _, text := range []string{"", "MB", "0", "-1MB", "0.1", "1.2.3MB", "2 bananas", "NaN", "1,5GB", "99999999TB"} {
		if got, err := bytesize.Parse(text); err == nil {
			t.Errorf("Parse(%q) = %d", text, got)
		}
	}
}

func FuzzSizePrintsBackToItself(f *testing.F) {
	f.Add("2MB")
	f.Add("1.25 GiB")
	f.Fuzz(func(t *testing.T, text string) {
		size, err := bytesize.Parse(text)
		if err != nil {
			return
		}
		if again, err := bytesize.Parse(size.String()); again != size || err != nil {
			t.Errorf("%q is %d, printed as %s, read as %d, %v", text, size, size, again, err)
		}
	})
}
