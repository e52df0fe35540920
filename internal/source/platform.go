package source

import (
	"bytes"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/buildtag"
)

// platform is a build configuration in which the sources, not the twins, are selected.
type platform struct {
	os, arch string
	cgo      bool
	tags     string // comma-separated
}

// ports lists the GOOS/GOARCH pairs in the order in which they are tried.
var ports = strings.Fields(`
	linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
	freebsd/amd64 netbsd/amd64 openbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64 plan9/amd64
	android/amd64 ios/amd64 android/arm64 ios/arm64 freebsd/arm64 netbsd/arm64 openbsd/arm64
	linux/riscv64 linux/ppc64le linux/ppc64 linux/s390x linux/loong64 linux/mips64 linux/mips64le
	openbsd/ppc64 openbsd/riscv64 aix/ppc64 js/wasm wasip1/wasm
	linux/386 linux/arm linux/mips linux/mipsle windows/386 freebsd/386 freebsd/arm
	netbsd/386 netbsd/arm openbsd/386 openbsd/arm plan9/386 plan9/arm android/386 android/arm`)

// maxFreeTags bounds the search for a platform, which is exponential in a file's tags.
const maxFreeTags = 10

// basePlatform is where every file that allows it is loaded, on any machine.
func basePlatform(userTags []string) platform {
	return platform{os: "linux", arch: "amd64", cgo: true, tags: joinTags(userTags)}
}

func joinTags(tags []string) string {
	tags = append(slices.Clone(tags), buildtag.Sequential)
	tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == buildtag.Parallel })
	slices.Sort(tags)
	return strings.Join(slices.Compact(tags), ",")
}

// platformFor returns the first platform that builds text, changing the user's tags only if it must.
func platformFor(text Text, userTags []string) (platform, bool) {
	free := slices.DeleteFunc(buildtag.Read(text.Content).Tags(), isReserved)
	free = free[:min(len(free), maxFreeTags)]
	cgoChoices := []bool{true, false}
	if text.usesCgo() {
		cgoChoices = cgoChoices[:1]
	}
	for toggled := range 1 << len(free) {
		tags := slices.Clone(userTags)
		for i, tag := range free {
			switch {
			case toggled>>i&1 == 0:
			case slices.Contains(tags, tag):
				tags = slices.DeleteFunc(tags, func(t string) bool { return t == tag })
			default:
				tags = append(tags, tag)
			}
		}
		for _, port := range ports {
			goos, goarch, _ := strings.Cut(port, "/")
			for _, cgo := range cgoChoices {
				if p := (platform{goos, goarch, cgo, joinTags(tags)}); p.builds(text) {
					return p, true
				}
			}
		}
	}
	return platform{}, false
}

// IsBuilt reports whether any sequential build includes the file.
func (t Text) IsBuilt() bool {
	_, ok := platformFor(t, nil)
	return ok
}

// IsPortable reports whether the file is part of its package, tests aside, on every platform.
func (t Text) IsPortable() bool {
	return !strings.HasSuffix(t.Path, "_test.go") && !hasPlatformSuffix(t.Path) && buildtag.Read(t.Content).Expr == nil
}

// isReserved reports whether the toolchain, gopar or convention decides a tag, so that -tags must not.
func isReserved(tag string) bool {
	switch tag {
	case "cgo", "unix", "gc", "gccgo", "ignore", buildtag.Parallel, buildtag.Sequential:
		return true
	}
	return strings.HasPrefix(tag, "go1.") || hasPlatformSuffix("x_"+tag+".go")
}

// hasPlatformSuffix reports whether a file's name restricts it to a GOOS or GOARCH.
func hasPlatformSuffix(path string) bool {
	return !platform{os: "none", arch: "none"}.builds(Text{path, []byte("package p")})
}

func (p platform) builds(text Text) bool {
	context := build.Context{
		GOOS:        p.os,
		GOARCH:      p.arch,
		CgoEnabled:  p.cgo,
		Compiler:    "gc",
		BuildTags:   strings.Split(p.tags, ","),
		ReleaseTags: build.Default.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(text.Content)), nil
		},
	}
	match, err := context.MatchFile(filepath.Split(text.Path))
	return match || err != nil // loading the file reports the error
}

// environ returns the environment in which the go command sees p.
func (p platform) environ() []string {
	cgo := "CGO_ENABLED=0"
	if p.cgo {
		cgo = "CGO_ENABLED=1"
	}
	return append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0", cgo, "GOPACKAGESDRIVER=off")
}
