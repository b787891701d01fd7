package filing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/doccls/doccls/classifier"
)

// A Job says which folder to sort, where to, and how.
type Job struct {
	Inbox, Into string
	// IntoWasLearned says that Into is the training data, and so cannot be new.
	IntoWasLearned bool
	// UnsureInto, if not empty, takes the files that the model is unsure of.
	UnsureInto string
	// Apply carries the plan out. Without it nothing changes.
	Apply bool
	Copy  bool
	// DuplicatesStay leaves a file whose bytes are in the archive already.
	DuplicatesStay bool
	// Warn is told of what goes wrong without stopping the job.
	Warn func(error)
}

// A Judge says where files belong. It may be a model, or a person.
type Judge struct {
	Folders Folders
	// Guesses says that it is a model, so that what it files is not learned from.
	Guesses bool
	// Answer returns results whose IDs are names in the inbox. Files that it does
	// not mention are left alone.
	Answer func(ctx context.Context, inbox fs.FS) ([]classifier.Decision, error)
}

// Sort finishes a sort that was stopped, files the inbox under one journal, and
// says what came of each file. With an error, it names only those that it moved.
func (j Job) Sort(ctx context.Context, judge Judge) ([]Outcome, error) {
	inbox, lock, err := j.start()
	if err != nil {
		return nil, err
	}
	defer lock.release()
	if err := cmp.Or(j.checkPresent(), inbox.checkReview(judge.Folders)); err != nil {
		return nil, err
	}
	// A class folder may be sorted on purpose, to find what was misfiled.
	if err := inbox.checkNoClass(inbox.dir, judge.Folders); err != nil {
		j.Warn(err)
	}
	return j.sort(ctx, inbox, judge)
}

// start opens the inbox, and locks it if the job is to change anything.
func (j Job) start() (*Inbox, inboxLock, error) {
	inbox, err := j.openInbox()
	if err != nil {
		return nil, nil, err
	}
	if j.Apply {
		lock, err := lockInbox(inbox.dir, j.Copy)
		return inbox, lock, err
	}
	if Unfinished(j.Into) {
		j.Warn(fmt.Errorf("the last sort into %s was stopped; --apply will finish it first", j.Into))
	}
	return inbox, nil, nil
}

// sort is Sort for an inbox that has been started.
func (j Job) sort(ctx context.Context, inbox *Inbox, judge Judge) (outcomes []Outcome, err error) {
	var target *Target
	if j.Apply {
		if target, err = Create(j.Into, inbox.dir); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, target.Close()) }()
		target.lockedInbox = inbox.dir
		if outcomes, err = j.resume(ctx, target); err != nil {
			return nil, err
		}
	}
	results, err := judge.Answer(ctx, inbox)
	if err != nil {
		return outcomes, fmt.Errorf("%s: %w", inbox.dir, err)
	}
	plan, err := j.plan(ctx, inbox, judge.Folders, results)
	if err != nil {
		return outcomes, err
	}
	if plan.labelled = !judge.Guesses; j.Apply {
		if err := target.listUnfiled(plan); err != nil {
			return outcomes, err
		}
		err = target.Apply(ctx, plan)
	}
	for i, result := range results {
		if err == nil || plan.Moves[i].done {
			outcomes = append(outcomes, plan.outcome(result, plan.Moves[i]))
		}
	}
	return outcomes, err
}

func (j Job) resume(ctx context.Context, target *Target) (outcomes []Outcome, err error) {
	moves, err := target.Resume(ctx)
	for _, m := range moves {
		if m.Err != nil { // It is still in the inbox, and so in the next plan.
			j.Warn(fmt.Errorf("%s was left out of the stopped sort: %w", m.From, m.Err))
		} else {
			outcomes = append(outcomes, resumed(m))
		}
	}
	return outcomes, err
}

// plan has one move for each result. It takes the answer from an empty file,
// which may only hold a name for what is to come.
func (j Job) plan(ctx context.Context, inbox *Inbox, folders Folders, results []classifier.Decision) (*Plan, error) {
	var whole []string
	for i, r := range results {
		info, err := inbox.Stat(r.ID)
		switch {
		case errors.Is(r.Err, errUnfinished):
		case err == nil && info.Size() == 0 && r.Err == nil:
			results[i].Answer = classifier.Answer{Reason: classifier.Empty}
		default:
			whole = append(whole, r.ID)
		}
	}
	twins, err := inbox.findTwins(ctx, whole)
	if err != nil {
		return nil, err
	}
	plan := inbox.newPlan(j.Copy, folders)
	plan.twins, plan.duplicatesStay = twins, j.DuplicatesStay
	for _, r := range results {
		unsure := r.Scored() || r.Reason == classifier.NoEvidence
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case r.Reason == "":
			plan.add(r.ID, r.Label)
		case unsure && inbox.review != "":
			plan.addUnsure(r.ID)
		default:
			plan.addStaying(r.ID)
		}
	}
	return plan, nil
}
