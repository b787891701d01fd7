package filing

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/doccls/doccls/internal/base/atomicfile"
)

// A Watch says how to keep an inbox sorted.
type Watch struct {
	// Settle is how long a file must stay as it is before it is sorted.
	Settle time.Duration
	// Poll is the time between looks while the system reports no change, as it
	// does not for a network drive.
	Poll time.Duration
	// Judge is asked before each look. If it says that the judge is a new one, the
	// files that have stayed are judged again.
	Judge func() (judge Judge, isNew bool)
	// Started is called once the inbox is locked and the job found sound.
	Started func()
	// Report gets each file's outcome, and gets it again only if that changes. An
	// error ends the watch.
	Report func([]Outcome) error
}

// CheckFolders refuses a judge who takes the inbox, or the folder for review, for
// a class.
func (j Job) CheckFolders(folders Folders) error {
	inbox, err := j.openInbox()
	if err != nil {
		return err
	}
	return errors.Join(inbox.checkNoClass(inbox.dir, folders), inbox.checkReview(folders))
}

// Watch sorts files as they arrive, one journal a batch, until ctx ends. It locks
// the inbox throughout, but the target only for a batch, so that several inboxes
// can feed one archive.
//
// The system's events only say when to look. What is done follows from the look
// alone, so no event that is lost, doubled or late can do harm.
func (j Job) Watch(ctx context.Context, w Watch) error {
	inbox, lock, err := j.start()
	if err != nil {
		return err
	}
	s := &watcher{
		Job: j, pace: w, arrivals: arrivals{inbox: inbox, settle: w.Settle, applying: j.Apply},
		lock: lock, landmarks: map[string]landmark{}, notice: func(string) {},
	}
	defer func() { s.lock.release() }()
	var changed <-chan struct{}
	if events, err := newNotifier(); err != nil {
		j.Warn(fmt.Errorf("the system will not report changes (%w), so %s is looked at every %v", err, j.Inbox, w.Poll))
	} else {
		defer events.Close() //nolint:errcheck // It was only read.
		// A folder that the system will not watch is still polled.
		changed, s.notice = changes(events), func(dir string) { _ = events.Add(dir) }
	}

	// An empty batch finishes a stopped sort, and shows that the target can be used.
	var outcomes []Outcome
	away := s.checkDrives()
	if judge, _ := w.Judge(); away == nil {
		outcomes, err = j.sort(ctx, inbox.only(nil), judge)
	}
	if err != nil && !errors.Is(err, ErrBusy) {
		return err
	}
	w.Started()
	s.complain(away)
	for {
		if err := w.Report(outcomes); err != nil {
			return err
		}
		if err := s.wait(ctx, changed); err != nil {
			return err
		}
		outcomes, err = s.round(ctx)
		if ctx.Err() == nil {
			s.complain(err)
		}
	}
}

type watcher struct {
	Job
	pace      Watch
	arrivals  arrivals
	lock      inboxLock
	landmarks map[string]landmark // by the folder that they stand for
	notice    func(dir string)    // asks for events from a folder
	looked    time.Time           // when the last look began
	took      time.Duration       // how long it took
	trouble   string              // what the last round failed with
}

// newNotifier fails when the user has run out of inotify instances, and in tests.
var newNotifier = fsnotify.NewWatcher

// changes turns any number of events into one signal.
func changes(events *fsnotify.Watcher) <-chan struct{} {
	changed := make(chan struct{}, 1)
	go func() {
		for open := true; open; {
			select {
			case _, open = <-events.Events:
			case _, open = <-events.Errors: // such as an overflow, which a look makes good
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed
}

// wait returns when it is time for a look: a file is due, something has changed,
// or it is time to poll. The more a look costs, the rarer they are, so that a full
// inbox takes a small share of a core too.
func (s *watcher) wait(ctx context.Context, changed <-chan struct{}) error {
	const busyShare, idleShare = 5, 400
	earliest := s.looked.Add(max(s.pace.Settle/5, busyShare*s.took))
	latest := s.looked.Add(max(s.pace.Poll, idleShare*s.took))
	if s.trouble != "" {
		earliest = time.Now().Add(s.pace.Poll)
	}
	if due := s.arrivals.next(); !due.IsZero() && due.Before(latest) {
		latest = due
	}
	select {
	case <-ctx.Done():
	case <-changed:
	case <-time.After(time.Until(latest)):
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(earliest)):
	}
	return ctx.Err()
}

// round looks at the inbox, and sorts what is due.
func (s *watcher) round(ctx context.Context) ([]Outcome, error) {
	judge, isNew := s.pace.Judge()
	s.looked = time.Now()
	if isNew {
		s.arrivals.reconsider(s.looked)
	}
	if s.Apply && !s.lock.holds() {
		s.lock.release()
		var err error
		if s.lock, err = lockInbox(s.arrivals.inbox.dir, s.Copy); err != nil {
			return nil, err
		}
	}
	err := s.arrivals.look(s.looked, s.notice)
	s.took = time.Since(s.looked)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Inbox, atomicfile.Cause(err))
	}
	batch := s.arrivals.batch(s.looked)
	if len(batch) == 0 {
		return nil, nil
	}
	if err := s.checkDrives(); err != nil {
		return nil, err
	}
	outcomes, err := s.sort(ctx, s.arrivals.inbox.only(batch), judge)
	_ = s.checkDrives() // The batch may have made the first folders.
	if errors.Is(err, ErrBusy) {
		return nil, nil // The files are still due.
	} else if err != nil {
		return outcomes, err
	}
	return s.arrivals.sorted(time.Now(), batch, outcomes), nil
}

// complain warns once of a trouble that lasts, such as a drive that is away.
func (s *watcher) complain(err error) {
	if err == nil {
		s.trouble = ""
	} else if s.trouble != err.Error() {
		s.trouble = err.Error()
		s.Warn(fmt.Errorf("%w; still watching", err))
	}
}
