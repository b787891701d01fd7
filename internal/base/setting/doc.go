// Package setting lets an error refer to a setting without naming a flag.
//
// The library writes
//
//	setting.Errorf("too many classes; raise %v", setting.MaxClasses)
//
// A Go program reads "raise Options.MaxClasses". The command shows errors through
// [Reword], which it tells the name of each option's flag, and
// its user reads "raise --max-classes".
package setting
