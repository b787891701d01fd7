package filing

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The tables of what is mounted, and of what is meant to be. Tests have their own.
var mountTable, fstab = "/proc/self/mounts", "/etc/fstab"

// drivesHeader starts the user's table of the drives that files were sorted onto.
const drivesHeader = "# doccls-drives 1: doccls files below these folders only while a drive is mounted there.\n"

// mountPoints returns the second column of a table like fstab(5). One that cannot be read is empty.
func mountPoints(table string) (points []string) {
	text, _ := os.ReadFile(table)
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for line := range strings.Lines(string(text)) {
		fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) })
		if len(fields) > 1 && fields[0][0] != '#' {
			points = append(points, filepath.Clean(unescape.Replace(fields[1])))
		}
	}
	return points
}

// checkMounted refuses a folder below a mount point that has no drive, however that
// looks. A drive that fstab lacks is known once files have been sorted onto it.
func (j Job) checkMounted(dir string) error {
	mounted, drives := mountPoints(mountTable), ""
	point, err := futurePath(dir)
	if err != nil || mounted == nil {
		return nil //nolint:nilerr // Whoever makes the folder says what is wrong with it.
	}
	if config, err := os.UserConfigDir(); err == nil {
		drives = filepath.Join(config, "doccls", "drives")
	}
	planned, met := mountPoints(fstab), mountPoints(drives)
	// A drive that holds the inbox too is there.
	for ; placeIn(point, j.Inbox) == "" && point != filepath.Dir(point); point = filepath.Dir(point) {
		table := ""
		if slices.Contains(planned, point) {
			table = fstab
		} else if slices.Contains(met, point) {
			table = drives
		}
		switch isMounted := slices.Contains(mounted, point); {
		case isMounted && table == "" && j.Apply && drives != "":
			noteDrive(drives, point)
			return nil
		case isMounted:
			return nil
		case table != "":
			return fmt.Errorf("%s: the drive that %s lists at %s is not mounted; files wait in the inbox", dir, table, point)
		}
	}
	return nil
}

// noteDrive adds to the user's table if it can. A sort must not need a home folder.
func noteDrive(table, point string) {
	line := "drive " + strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`).Replace(point) + "\n"
	if !exists(table) {
		line = drivesHeader + line
	}
	_ = os.MkdirAll(filepath.Dir(table), 0o700)
	if file, err := os.OpenFile(table, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.WriteString(line)
		_ = file.Close()
	}
}
