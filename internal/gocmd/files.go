package gocmd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gopar/gopar/internal/source"
)

// FoldersForFiles replaces a list of Go files by their folder. The go command ignores
// the constraints of files that it is given by name, so it would build no twin.
func FoldersForFiles(packages []string) ([]string, error) {
	if len(packages) == 0 || !isGoFile(packages[0]) {
		return packages, nil
	}
	dir := filepath.Dir(packages[0])
	for _, file := range packages {
		if !isGoFile(file) || filepath.Dir(file) != dir {
			return nil, errors.New("named files must all be Go files of one folder; name the package instead")
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if !(source.Text{Path: file, Content: content}).IsBuilt() {
			return nil, fmt.Errorf("%s is not a source of its folder's package; give it a folder of its own and no constraint", file)
		}
	}
	if filepath.IsLocal(dir) && dir != "." {
		dir = "." + string(filepath.Separator) + dir // or it would be an import path
	}
	return []string{dir}, nil
}

func isGoFile(word string) bool { return filepath.Ext(word) == ".go" }
