package main

import "github.com/spf13/cobra"

// A job is a group of verbs, which help lists under its title.
type job struct {
	title string
	verbs []func(*app) *cobra.Command
}

func newJob(title string, verbs ...func(*app) *cobra.Command) job { return job{title, verbs} }

// jobs makes the commands, in the order that help lists them.
var jobs = []job{
	newJob("Get started", newDemoCommand, newTrainCommand, newClassifyCommand),
	newJob("Check a model and its data",
		newEvalCommand, newExplainCommand, newInspectCommand, newCheckCommand, newCalibrateCommand, newAuditCommand, newTextCommand),
	newJob("File documents", newSortCommand, newUndoCommand),
	newJob("Start with few labels", newLabelCommand, newSuggestCommand),
	newJob("Run in a pipeline", newFilterCommand, newServeCommand),
	newJob("Experiment with kernels", newExperimentCommand, newKernelCommand, newGramCommand, newExportCommand),
	newJob(otherJobs, newPipeCommand),
}

// otherJobs has help, completion and the hidden verbs.
const otherJobs = "Other commands"

// otherToolsVerbs are what fastText and scikit-learn call a verb.
var otherToolsVerbs = map[string][]string{
	"train":    {"fit", "supervised"},
	"classify": {"predict", "predict-prob"},
	"eval":     {"test", "test-label", "score", "evaluate"},
}
