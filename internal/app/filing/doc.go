// Package filing moves files from an inbox into class folders, and back.
//
// Three rules keep every file safe at whatever point the process dies. The whole
// plan, with each file's hash, is on disk before anything moves. A file gets its
// new name in one step that fails if the name is taken. And a name is removed
// only while another holds the same bytes. So the journal need not keep up with
// the moves: where it says nothing, the files' hashes tell how far they got.
//
// [Job.Sort] and [Job.Watch] are the ways in. A [Judge] answers for the files of
// an [Inbox], a [Plan] gives each a free name, and a [Target] journals the plan
// and carries it out, or undoes it.
package filing
