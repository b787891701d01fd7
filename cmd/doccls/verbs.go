package main

import "github.com/spf13/cobra"

// verbs makes the commands, in the order that help lists them.
var verbs = []func(*app) *cobra.Command{
	// Learning and classifying.
	newDemoCommand,
	newTrainCommand,
	newClassifyCommand,
	newFilterCommand,
	newServeCommand,
	newEvalCommand,
	newCalibrateCommand,
	newExplainCommand,
	newInspectCommand,

	// Working with a folder of documents.
	newSortCommand,
	newUndoCommand,
	newTextCommand,
	newAuditCommand,

	// Starting with few labels.
	newLabelCommand,
	newSuggestCommand,

	// Comparing settings.
	newExperimentCommand,

	// Working with kernels.
	newKernelCommand,
	newGramCommand,
	newExportCommand,

	// Hidden.
	newSparkCommand,
}

// otherToolsVerbs are what fastText and scikit-learn call a verb.
var otherToolsVerbs = map[string][]string{
	"train":    {"fit", "supervised"},
	"classify": {"predict", "predict-prob"},
	"eval":     {"test", "test-label", "score", "evaluate"},
}
