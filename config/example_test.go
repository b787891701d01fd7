package config_test

import (
	"fmt"

	"github.com/doccls/doccls/config"
)

func ExampleParse() {
	f, err := config.Parse("experiment.yaml", []byte(`
data: {train: tickets.csv, test_share: 0.2}
kernel: norm(words(1..2))
c: [1, 4]
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(f.Data[0].Name, f.Kernel, f.C)
	// Output: tickets [norm(words(1..2))] [1 4]
}

func ExampleError() {
	_, err := config.Parse("experiment.toml", []byte("c = 4\nlerner = \"svm\""))
	fmt.Println(err)
	// Output: experiment.toml: unknown key "lerner"; did you mean "learner"?
}
