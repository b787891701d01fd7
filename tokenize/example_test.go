package tokenize_test

import (
	"fmt"

	"github.com/doccls/doccls/tokenize"
)

func ExampleWords() {
	text := "Don't miss the Straße!"
	for token := range tokenize.Words(text, false) {
		fmt.Println(token.Text, "from", text[token.Start:token.End])
	}
	// Output:
	// don't from Don't
	// miss from miss
	// the from the
	// strasse from Straße
}
