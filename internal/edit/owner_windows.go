package edit

import (
	"io/fs"
	"os"
	"syscall"
)

// needsInPlace reports whether a new file in the place of this one would part from a hard link.
func needsInPlace(path string, _ fs.FileInfo) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var about syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &about) == nil && about.NumberOfLinks > 1
}

// adopt does nothing, because a new file inherits the rights of its folder.
func adopt(string) {}
