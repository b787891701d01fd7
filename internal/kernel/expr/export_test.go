package expr

// FunctionExamples returns the example of each function in the table, by its name.
func FunctionExamples() map[string]string {
	examples := map[string]string{}
	for _, f := range functions {
		examples[f.name] = f.example
	}
	return examples
}
