//go:build gopar_vendoring

package main

// No build sets this file's tag, but go mod tidy and go mod vendor read all files. So a module
// that has gopar as a tool also has what the twins import, even before the first is generated.
import (
	_ "github.com/gopar/gopar/runtime"
	_ "github.com/gopar/gopar/runtime/builtin"
)
