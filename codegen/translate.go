package codegen

import (
	"github.com/gopar/gopar/annotate"
	"github.com/gopar/gopar/internal/diag"
	"github.com/gopar/gopar/internal/source"
	"github.com/gopar/gopar/internal/splice"
)

// unit is a source file that needs a twin.
type unit struct {
	File       *source.File
	Directives *annotate.File
}

// translation is everything generated for one folder.
type translation struct {
	Twins map[*source.File][]byte
	Extra map[string][]byte // files that the twins share, by base name
}

// translate generates the code for the units of one folder, which are sorted by name.
// They may belong to programs for different platforms, and to the folder's test packages.
func translate(units []unit) (translation, diag.List) {
	result := translation{Twins: map[*source.File][]byte{}}
	var diags diag.List
	for _, u := range units {
		twin, err := splice.New(u.File).Twin(nil, nil)
		if err != nil {
			diags.Errorf(u.File.Syntax.Package, "%v", err)
		}
		result.Twins[u.File] = twin
	}
	return result, diags
}
