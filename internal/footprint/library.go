package footprint

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/nest"
)

// An effect is the summary of a library function whose source is assembly, reflection or too long to follow.
type effect int

const (
	followed  effect = iota // no summary: its source decides
	readsArgs               // reads what its arguments lead to, and returns memory of its own
	ownState                // changes only its receiver, which it may create; harmless if the iteration made that
	permutes                // reorders its first argument, asking its second how
	formats                 // readsArgs, and may call the String and Error methods of its arguments
	prints
	acquires
	releases
	orders // the order of calls from different iterations shows
	exits
	observes // touches nothing of the program's
)

var effectsByName = map[string]effect{
	"errors.New": readsArgs, "errors.Join": observes, "errors.Is": observes, "errors.Unwrap": observes, "(error).Error": observes,
	"fmt.Errorf": formats, "fmt.Sprintf": formats, "fmt.Sprint": formats, "fmt.Sprintln": formats,
	"fmt.Printf": prints, "fmt.Print": prints, "fmt.Println": prints,

	"(context.Context).Err": observes, "context.Cause": observes, "(context.Context).Deadline": observes,
	"time.Sleep": observes, "time.Now": observes, "time.Since": observes,
	"runtime.Gosched": observes, "runtime.GC": observes, "runtime.NumCPU": observes, "runtime.KeepAlive": observes, "runtime.Goexit": exits,
	"(*regexp.Regexp).MatchString": observes, "(*regexp.Regexp).FindString": observes,
	"(image/color.Color).RGBA": observes, "(image/color.Model).Convert": ownState,

	"slices.Sort": permutes, "slices.SortFunc": permutes, "slices.SortStableFunc": permutes, "slices.Reverse": permutes,
	"sort.Ints": permutes, "sort.Float64s": permutes, "sort.Strings": permutes, "sort.Slice": permutes, "sort.SliceStable": permutes,
	"sort.Sort": permutes, "sort.Stable": permutes,

	"crypto/sha256.Sum256": readsArgs, "crypto/sha512.Sum512": readsArgs, "crypto/sha1.Sum": readsArgs, "crypto/md5.Sum": readsArgs,
	"hash/crc32.ChecksumIEEE": readsArgs, "bytes.Equal": readsArgs, "bytes.Compare": readsArgs, "bytes.Index": readsArgs,
	"bytes.IndexByte": readsArgs, "bytes.Contains": readsArgs, "bytes.Count": readsArgs, "encoding/hex.EncodeToString": readsArgs,

	"(*sync.Mutex).Lock": acquires, "(*sync.RWMutex).Lock": acquires, "(*sync.RWMutex).RLock": acquires, "(sync.Locker).Lock": acquires,
	"(*sync.Mutex).TryLock": acquires, "(*sync.Once).Do": acquires,
	"(*sync.Mutex).Unlock": releases, "(*sync.RWMutex).Unlock": releases, "(*sync.RWMutex).RUnlock": releases, "(sync.Locker).Unlock": releases,
}

func effectOf(fn *types.Func) effect {
	if e := effectsByName[fn.Origin().FullName()]; e != followed || fn.Pkg() == nil {
		return e
	}
	isMethod := fn.Signature().Recv() != nil
	switch fn.Pkg().Path() {
	case "math", "math/bits", "math/cmplx", "unicode":
		return observes
	case "strings", "strconv", "unicode/utf8":
		switch {
		case isMethod:
			return ownState
		case !strings.HasPrefix(fn.Name(), "Append") && !strings.HasPrefix(fn.Name(), "Encode"):
			return readsArgs
		}
	case "math/rand", "math/rand/v2", "math/big", "hash/fnv", "crypto/sha256", "crypto/sha512", "crypto/sha1", "crypto/md5":
		if isMethod || strings.HasPrefix(fn.Name(), "New") {
			return ownState
		}
		return orders
	case "sync", "sync/atomic":
		return orders
	}
	return followed
}

// libraryCall applies fn's summary. It returns nil if there is none.
func (in *interpreter) libraryCall(fn *types.Func, args []value, call *ast.CallExpr) value {
	e := effectOf(fn)
	if e == followed && isOwnInterface(fn, args) {
		e = ownState
	}
	if strings.HasPrefix(fn.FullName(), "fmt.Fprint") && in.isOwn(in.use(args[0])) {
		e, args = formats, args[1:]
	}
	if e == followed || e == permutes && !in.permute(fn, args, call) {
		return nil
	}
	in.cost.Operations += libraryCostOf(fn)
	name := nest.Spelling(call.Fun)
	switch e {
	case observes:
		for _, arg := range args {
			in.use(arg)
		}
		if fn.Pkg() == nil || fn.Pkg().Path() != "image/color" {
			return unknownValue(fn.Signature().Results())
		}
	case ownState:
		return in.changeOwnState(fn, args, call)
	case readsArgs, formats, prints:
		for _, arg := range args {
			in.readDeeply(in.use(arg), call, 0)
		}
		if e == prints {
			in.output(call)
		}
	case acquires:
		in.synchronise(call, name)
		in.opaqueResult(call, args[1:])
	case releases:
		in.state.locked = false
	case orders:
		in.unknown(call, "", "%s makes the result depend on the order of iterations", name)
		return in.opaqueResult(call, args)
	case exits:
		in.leave()
	}
	return plain{}
}

// isOwnInterface reports whether fn is called on a hash that a summarised function made in this iteration.
func isOwnInterface(fn *types.Func, args []value) bool {
	if fn.Pkg() == nil || fn.Signature().Recv() == nil || !slices.Contains([]string{"hash", "io"}, fn.Pkg().Path()) {
		return false
	}
	_, isPlain := args[0].(plain)
	return isPlain
}

func libraryCostOf(fn *types.Func) int {
	cheap := []string{"Abs", "Sqrt", "Floor", "Ceil", "Trunc", "Min", "Max", "FMA", "IsNaN", "Float32bits", "Float64bits", "Float32frombits", "Float64frombits"}
	switch {
	case fn.Pkg() == nil:
	case fn.Pkg().Path() == "math/bits" || fn.Pkg().Path() == "math" && slices.Contains(cheap, fn.Name()):
		return 2
	case fn.Pkg().Path() == "time" && fn.Name() == "Sleep", fn.FullName() == "math/rand.NewSource":
		return MaxSteps
	case fn.FullName() == "fmt.Errorf", fn.FullName() == "errors.New":
		return 1 // errors are rare
	case fn.Pkg().Path() == "fmt":
		return 10 * libraryCost
	}
	return libraryCost
}

func (in *interpreter) changeOwnState(fn *types.Func, args []value, call *ast.CallExpr) value {
	for i, arg := range args {
		arg = in.use(arg)
		isReceiver := i == 0 && fn.Signature().Recv() != nil
		switch {
		case isReceiver && !in.isOwn(arg), !isReceiver && fn.Signature().Recv() == nil && !in.isOwn(arg):
			name := nest.Spelling(call.Fun)
			in.unknown(call, "", "%s uses state that iterations may share; create it inside the loop's body", name)
		case fn.Name() == "Convert" || in.isOwn(arg):
		case fn.Name() == "Read":
			in.storeAll(in.allElements(in.windowsOf(arg, nil)), plain{}, call)
		case fn.Name() == "Write" || fn.Name() == "Shuffle":
			in.readDeeply(arg, call, 0)
		default:
			in.unknownCall(call, []value{arg})
		}
	}
	return plain{}
}

// isOwn reports whether v leads only to memory that the iteration made.
func (in *interpreter) isOwn(v value) bool {
	if b, ok := v.(boxed); ok {
		// A user's own type, such as a rand.Source, has methods that the summary does not cover.
		return in.isOwn(b.value) && in.isStandard(b.dynamic)
	}
	if p, ok := v.(pointer); ok && p.to.space == tracked && p.to.object.outer == nil {
		return isInert(in.loadTracked(p.to, nil))
	}
	return isInert(v)
}

// permute applies a sort. It reports false for an argument that it cannot see into.
func (in *interpreter) permute(fn *types.Func, args []value, call *ast.CallExpr) bool {
	data, isBoxed := args[0].(boxed)
	if fn.FullName() == "sort.Sort" || fn.FullName() == "sort.Stable" {
		if isBoxed {
			in.sortInterface(data, fn, call)
		}
		return isBoxed
	}
	if !isBoxed {
		data.value = args[0]
	}
	windows := in.windowsOf(in.use(data.value), nil)
	elem := in.contents(windows, call)
	in.storeAll(in.allElements(windows), elem, call)
	in.cost.Inner = append(in.cost.Inner, &Cost{Operations: libraryCost, Trips: in.lengthOf(windows)})
	if len(args) > 1 {
		in.anyNumberOfTimes(call, func() {
			operand := func() value {
				if isBoxed {
					return integer{in.anyIndex(slice{length: in.lengthOf(windows)})}
				}
				return in.sharpen(elem)
			}
			in.callValue(args[1], []value{operand(), operand()}, call)
		})
	}
	return true
}

func (in *interpreter) sortInterface(data boxed, sort *types.Func, call *ast.CallExpr) {
	invoke := func(name string, args ...value) value {
		return in.callValue(in.dynamicMethod(data, types.NewFunc(0, sort.Pkg(), name, nil), call), args, call)
	}
	all := slice{length: in.poly(invoke("Len"), types.Typ[types.Int])}
	in.anyNumberOfTimes(call, func() {
		invoke("Less", integer{in.anyIndex(all)}, integer{in.anyIndex(all)})
		invoke("Swap", integer{in.anyIndex(all)}, integer{in.anyIndex(all)})
	})
}

// readDeeply reads all that v leads to, as printing it would.
func (in *interpreter) readDeeply(v value, call *ast.CallExpr, depth int) {
	const maxDepth = 4
	deeper := func(part value) value {
		in.readDeeply(part, call, depth+1)
		return part
	}
	if isInert(v) && !isBoxed(v) {
		return
	}
	if depth > maxDepth {
		v = wild{}
	}
	switch v := v.(type) {
	case wild:
		in.readWild(call)
	case pointer:
		deeper(in.use(in.load([]Place{v.to}, call)))
	case slice:
		deeper(in.sharpen(in.contents([]slice{v}, call)))
	case function:
		in.callBack(v, call)
	case boxed:
		if !in.callFormatter(v, call) {
			in.readDeeply(v.value, call, depth)
		}
	default:
		mapParts(v, func(part value) value {
			in.readDeeply(in.sharpen(part), call, depth)
			return part
		})
	}
}

// readWild reads any memory at all, unless the only arguments that it could come from are errors.
func (in *interpreter) readWild(call *ast.CallExpr) {
	mayBeWild := func(arg ast.Expr) bool {
		t := in.typeOf(arg)
		return nest.HasPointers(t) && !types.Identical(t, types.Universe.Lookup("error").Type())
	}
	if slices.ContainsFunc(call.Args, mayBeWild) {
		in.add(in.newAccess(unfollowed(nil), false, call))
	}
}

// callFormatter calls the method by which package fmt would print v, if v has one.
func (in *interpreter) callFormatter(v boxed, call *ast.CallExpr) bool {
	methods := types.NewMethodSet(v.dynamic)
	for _, name := range []string{"Format", "Error", "String"} {
		selection := methods.Lookup(nil, name)
		switch {
		case selection == nil:
			continue
		case in.isStandard(v.dynamic):
			return false
		case name == "Format":
			in.unknownCall(call, nil)
		default:
			in.callValue(in.dynamicMethod(v, selection.Obj().(*types.Func), call), nil, call)
		}
		return true
	}
	return false
}

// isStandard reports whether t, or what it points to, is declared in the standard library.
func (in *interpreter) isStandard(t types.Type) bool {
	if p, ok := t.(*types.Pointer); ok {
		t = p.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	pkg := in.file.Package.Program.Packages[named.Obj().Pkg()]
	return pkg == nil || pkg.Module == "" && pkg != in.file.Package
}
