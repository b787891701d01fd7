//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"html"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheCommandOfAnExperimentTrainsTheWinnersBytes(t *testing.T) {
	files := fileTree{}
	for i := range 60 {
		class, text := []string{"a", "b", "c"}[i%3], fmt.Sprint("topic", i%3, " word", i%7, " rare", i)
		name := []string{"my rows.jsonl", "my rows.jsonl", "dev.jsonl", "test.jsonl"}[i%4]
		files[name] += fmt.Sprintf(`{"text":%q,"title":"t%d","label":%q,"queue":%q,"user":%d,"stars":%d,"point":[%d,1]}`+"\n", text, i%5, class, class+"#z", i%10, i%3+i%2, i%3)
		files[fmt.Sprintf("tree/%s/%c/file%d.%s", class, 'x'+i%2, i, []string{"txt", "log"}[i%5/4])] = text
	}
	inFolderWith(t, files)
	const rows, quick = `train: my rows.jsonl`, "kernel: norm(words(1))\n"
	for i, c := range []struct{ file, flags string }{
		{"data: [{demo: true, sample: 60}]\nseed: [3, 4]\n" + quick, ""},
		{"data: [{" + rows + ", test: test.jsonl, validation: dev.jsonl}]\nkernel: default\nbalanced: true", ""},
		{"data: [{name: one, " + rows + ", group_column: user, test_share: 0.3}, {name: two, " + rows + ", text_column: [title, text], sample: 15}]", ""},
		{"data: [{" + rows + "}]\ngroup_column: user\nkernel: \"gaussian(norm(words(1)),\\n sigma=1)\"\nloss: hinge\nc: [0.5, 2]\ntolerance: 0.01\nmemory: 200MB", ""},
		{"data: [{" + rows + ", label_column: queue}]\nlabel_separator: '#'\nlearner: perceptron\nepochs: 3\nbudget: 20\n" + quick, "--depth 2"},
		{"data: [{" + rows + ", target_column: stars, vector_column: point, skip_bad_rows: true}]\nkernel: norm(words(1))+linear", "--encoding utf-8"},
		{"data: [{train: tree}]\nexclude: ['*.log']\nnames: true", "--depth all"},
	} {
		dir := fmt.Sprint("out", i)
		if !strings.Contains(c.file, "dev.jsonl") {
			c.file += "\nvalidation: {holdout: 0.3}"
		}
		noError(t, fileTree{"e.yaml": c.file}.write("."))
		printed := invoke(t, exitDone, append([]string{"experiment", "e.yaml", "-o", dir}, strings.Fields(c.flags)...)...).stdout
		var results struct {
			DataSets []struct{ Winner struct{ Model string } } `json:"data_sets"`
		}
		noError(t, json.Unmarshal([]byte(contentOf(t, dir+"/results.json")), &results))
		commands := regexp.MustCompile(`doccls train .*`).FindAllString(printed, -1)
		if len(commands) == 0 || len(commands) != len(results.DataSets) {
			t.Fatalf("%s: got\n%s", c.file, printed)
		}
		for k, command := range commands {
			mentions(t, html.UnescapeString(contentOf(t, dir+"/report.html")), command)
			model := results.DataSets[k].Winner.Model
			if out, err := exec.CommandContext(t.Context(), "sh", "-c", command).CombinedOutput(); err != nil || contentOf(t, model) != contentOf(t, dir+"/"+model) {
				t.Errorf("%s: other bytes, or %v: %s", command, err, out)
			}
		}
	}
}

func TestAnExperimentRefusesTheKeysThatItWouldIgnore(t *testing.T) {
	inFolderWith(t, fileTree{"c.txt": "a\nb\n"})
	for key, value := range map[string]string{"embed": "english", "teacher": "english", "classes": "c.txt", "time_column": "date"} {
		noError(t, fileTree{"e.yaml": fmt.Sprintf("data: [{demo: true}]\n%s: %s", key, value)}.write("."))
		if got := invoke(t, exitFailed, "experiment", "e.yaml", "-o", "out").stderr; !strings.Contains(got, key) || !strings.Contains(got, "only doccls train") {
			t.Errorf("%s: got %q", key, got)
		}
	}
}

func TestTheDefaultKernelHasAName(t *testing.T) {
	withSamples(t)
	invoke(t, exitDone, "train", "recent", "-o", "a.model")
	invoke(t, exitDone, "train", "recent", "--kernel", "default", "-o", "b.model")
	if contentOf(t, "a.model") != contentOf(t, "b.model") || invoke(t, exitDone, "audit", "recent", "--kernel", "default").stdout != invoke(t, exitDone, "audit", "recent").stdout {
		t.Error("the name changes the model, or the audit")
	}
	for args, want := range map[string]string{"recent --demo": "takes the place", "recent --sample 1": "at least 2", "recent --test-share 1": "below 1"} {
		mentions(t, invoke(t, exitUsage, strings.Fields("train -o c.model "+args)...).stderr, want)
	}
}
