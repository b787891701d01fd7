package filing

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNothingIsFiledOntoAMountPointWithNoDrive(t *testing.T) {
	defer func(a, b string) { mountTable, fstab = a, b }(mountTable, fstab)
	mountTable, fstab = "mounts", "fstab"
	for _, inFstab := range []bool{true, false} {
		for _, c := range []struct{ into, review string }{{"my nas", ""}, {"my nas/archive", ""}, {"out", "my nas/review"}} {
			j := inFolder(t, files{"my nas/stray/a": "left by mistake", "fstab": "# nas /\n", "inbox/a": "tax 1"})
			j.Into, j.UnsureInto = c.into, c.review
			point, err := realPath("my nas")
			must(t, err)
			for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
				t.Setenv(variable, filepath.Join(filepath.Dir(point), "home"))
			}
			const root = "/dev/sda / ext4 rw 0 0\n"
			drive := "//nas/docs\t" + strings.ReplaceAll(point, " ", `\040`) + "/ cifs rw 0 0\n"
			if inFstab {
				write(t, ".", files{"fstab": drive})
			} else {
				write(t, ".", files{"mounts": root + drive})
				sorts(t, j, judgeOf("tax"), "inbox/a move")
			}
			write(t, ".", files{"mounts": root, "inbox/a": "tax 2"})
			before := snapshot(t, ".")
			for _, guesses := range []bool{true, false} {
				_, err = j.Sort(t.Context(), Judge{NewFolders([]string{"tax"}, true), guesses, byFirstWord})
				says(t, fmt.Sprint(err), "not mounted")
			}
			watches(t, j, step{"not mounted", func() {
				equal(t, snapshot(t, "."), before)
				write(t, ".", files{"my nas/archive/rent/old": "old", "mounts": root + drive})
			}}, step{"inbox/a move", func() {}})
		}
	}
}

func TestTheTableOfDrivesKeepsItsFormat(t *testing.T) {
	table := filepath.Join(t.TempDir(), "drives")
	noteDrive(table, `/mnt/a b\c`)
	got, err := os.ReadFile(table)
	must(t, err)
	if points := mountPoints(table); !strings.HasPrefix(string(got), "# doccls-drives 1:") ||
		!strings.HasSuffix(string(got), "\ndrive /mnt/a\\040b\\134c\n") || len(points) != 1 || points[0] != filepath.Clean(`/mnt/a b\c`) {
		t.Errorf("wrote %q, and read %q", got, points)
	}
}
