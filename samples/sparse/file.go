package sparse

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A FileError says what is wrong in a file, and where.
type FileError struct {
	Name string
	Line int // from 1, or 0 if no one line is at fault
	Err  error
}

func (e *FileError) Error() string {
	cause := e.Err
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathError.Err // which would repeat the name
	}
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Name, cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.Name, e.Line, cause)
}

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }

// ReadMarketFile is [ReadMarket] for the named file.
func ReadMarketFile(name string) (*MarketFile, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, &FileError{Name: name, Err: err}
	}
	defer file.Close() //nolint:errcheck // only read
	return ReadMarket(file, name)
}
