package solver

import (
	"os"
	"testing"

	"github.com/doccls/doccls/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}
