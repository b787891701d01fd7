package parallel

import (
	"testing"

	"github.com/doccls/doccls/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	m.Run()
}
