package hardcases

import (
	"flag"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gopar/gopar/tests/harness"
)

var deviceCases = flag.String("device-cases", strings.Join(usualDeviceCases, ","), `the cases to run on a device, separated by commas, or "all"`)

// usualDeviceCases covers each way in which a kernel is made.
var usualDeviceCases = []string{
	"tiesAcrossRows", "rowsThatAreOneAnother", "columnsInOrder", "boxOfPlanes", "flatBox", "rowSumsInLanes", "sumOfMillions",
	"sumBesideBins", "namesOfC", "paddedRecords", "localPointers", "libraryFunctions", "lastValues", "failingRows", "receiversByValue", "doubleBuffer",
	"inputIsOutput", "guardedDivision", "byteArithmetic", "wideShifts", "lowestOverMinusOne", "integerConversions", "noFusing32",
	"subnormals", "elementwiseMinMax", "indexBetweenLenAndCap", "accessorsOfAnotherPackage", "privateSlice", "booleans", "floatProduct",
	"atomicBins", "atomicExtremes", "binsAroundSharedMemory", "maximaPerBin", "fusedForms32",
	"softmaxRows", "fewLongRows", "undeclaredRowSums", "productAndDot", "togetherUnlessGuarded",
	"waveFivePoints", "waveSlanted", "waveOneRow", "waveBorders", "waveBestCell", "waveSumBits", "waveShortRow",
}

// deviceLengths end before, at and after a warp and a block, and take a sum through each of its orders.
var deviceLengths = []string{"0", "1", "2", "31", "33", "256", "257", "5003"}

var topLevelFunction = regexp.MustCompile(`(?m)^(//par:region\n)?func .*\{$`)

func TestAcceptedOnDevices(t *testing.T) {
	devices := harness.Devices(t)
	module, source := load(t, "accepted")
	for _, file := range filesOf(source.Loops) {
		text := module.Files(t, path.Dir(file))[path.Base(file)]
		module.Write(t, file, topLevelFunction.ReplaceAllStringFunc(text, func(header string) string {
			return "//par:region\n" + strings.TrimPrefix(header, "//par:region\n")
		}))
	}
	if *deviceCases != "all" {
		translateOnly(t, module, "accepted", strings.Split(*deviceCases, ","))
	}
	source = harness.ParseSource(t, module.Dir)
	generation := module.Generate(t)
	generation.MustSucceed(t)

	sequential := runSomeAccepted(t, module, harness.Sequential)
	var translated []outcome
	for _, device := range devices {
		// Sums must round as they do on the CPU.
		translated = append(translated, runSomeAccepted(t, module, device.With("GOPAR_DEVICE=cpu")), runSomeAccepted(t, module, device))
	}
	// In these a device's last bits may differ from the CPU's.
	delete(sequential.results, "mathFunctions")
	delete(sequential.results, "floatBins")
	delete(sequential.results, "floatScanKeepsItsOrder")
	delete(sequential.results, "floatScanHasTheDocumentedOrder")
	for _, name := range slices.Sorted(maps.Keys(sequential.results)) {
		t.Run(name, func(t *testing.T) { checkResults(t, name, sequential, translated) })
	}
	for _, o := range translated {
		if category := o.config.DeviceCategory(); category != harness.CPU && !o.crashed {
			checkDevicePlaces(t, source.Loops, generation.Diagnostics, o)
		}
	}
}

func filesOf(loops []harness.Loop) (files []string) {
	for _, loop := range loops {
		files = append(files, loop.File)
	}
	return slices.Compact(files)
}

func runSomeAccepted(t *testing.T, module *harness.Module, config harness.Config) outcome {
	t.Helper()
	args := deviceLengths
	if *deviceCases != "all" {
		args = slices.Concat([]string{"-among", *deviceCases}, args)
	}
	process, events := module.Build(t, "./accepted", config).Trace(t, args...)
	o := outcome{config: config, results: map[string][]result{}, long: harness.ByLoop(events)}
	if last := o.addResults(process.Stdout); process.ExitCode != 0 {
		o.crashed = true
		t.Errorf("%s: exit status %d after %q\n%s", config, process.ExitCode, last, process.Stderr)
	} else if want := strings.Count(*deviceCases, ",") + 1; len(o.results) < want {
		t.Errorf("%s: only %d of the %d cases exist", config, len(o.results), want)
	}
	return o
}

// checkDevicePlaces requires that a loop which ran in parallel did so on the device, unless a warning says why not.
func checkDevicePlaces(t *testing.T, loops []harness.Loop, diagnostics []harness.Diagnostic, o outcome) {
	t.Helper()
	onDevice := 0
	for _, loop := range loops {
		ran := categories(o.long[loop.Name()])
		warned := slices.ContainsFunc(diagnostics, func(d harness.Diagnostic) bool {
			return d.File == loop.File && loop.From <= d.Line && d.Line <= loop.To
		})
		switch {
		case slices.Contains(ran, o.config.DeviceCategory()):
			onDevice++
			checkLaunches(t, loop, o)
		case slices.Contains(ran, harness.CPU) && !warned && !strings.Contains(loop.Comment, "; never on a device"):
			t.Errorf("%s: %s, in %s, ran only as %q, and no warning says why", o.config, loop.Name(), loop.Func, ran)
		}
	}
	t.Logf("%s: %d loops ran on the device", o.config, onDevice)
}

// launchClaims are what a loop's comment can say of some of its launches.
var launchClaims = map[string]func(harness.EventArgs) bool{
	"; in teams":      func(args harness.EventArgs) bool { return args.Team > 1 },
	"; in one kernel": func(args harness.EventArgs) bool { return args.Fused > 1 },
	"; in its own":    func(args harness.EventArgs) bool { return args.Fused == 0 },
}

func checkLaunches(t *testing.T, loop harness.Loop, o outcome) {
	t.Helper()
	for claim, holds := range launchClaims {
		if strings.Contains(loop.Comment, claim) && !slices.ContainsFunc(o.long[loop.Name()], func(e harness.Event) bool {
			return e.Category == o.config.DeviceCategory() && holds(e.Args)
		}) {
			t.Errorf("%s: %s, in %s, never ran%s", o.config, loop.Name(), loop.Func, claim[1:])
		}
	}
}
