package main

import (
	"errors"
	"strconv"

	"github.com/doccls/doccls/corpora"
)

// A depthFlag is a number of levels of folders, or all.
type depthFlag int

func (d *depthFlag) Type() string { return "N" }

func (d *depthFlag) String() string {
	if *d == corpora.AllLevels {
		return "all"
	}
	return strconv.Itoa(int(*d))
}

func (d *depthFlag) Set(text string) error {
	n, err := strconv.Atoi(text)
	if text == "all" {
		n = corpora.AllLevels
	} else if err != nil || n < 1 {
		return errors.New("it must be 1 or more, or all")
	}
	*d = depthFlag(min(n, corpora.AllLevels))
	return nil
}
