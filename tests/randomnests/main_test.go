package randomnests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gopar/gopar/tests/harness"
	"github.com/gopar/gopar/tests/randomnests/nestgen"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the random nests")
	nestCount = flag.Int("nests", 400, "how many nests to draw")
	onlyNest  = flag.Int("nest", -1, "run only the nest with this number")
	bundleDir = flag.String("bundle", "", "write the translated programs and their expected output to this `folder`")
)

// batchSize spreads the cost of starting the tools, yet keeps the compiler's memory small.
const batchSize = 400

func TestMain(m *testing.M) { harness.Main(m) }

// numbers lists the nests that the flags ask for.
func numbers() (numbers []int) {
	if *onlyNest >= 0 {
		return []int{*onlyNest}
	}
	for number := range *nestCount {
		numbers = append(numbers, number)
	}
	return numbers
}

func draw(numbers []int, profiles []*nestgen.Profile) (nests []*nestgen.Nest) {
	for _, number := range numbers {
		nests = append(nests, nestgen.Generate(*seed, number, profiles))
	}
	return nests
}

// inBatches runs a subtest for each batch of the nests that the flags ask for.
func inBatches(t *testing.T, test func(*testing.T, []*nestgen.Nest)) {
	for numbers := range slices.Chunk(numbers(), batchSize) {
		t.Run(fmt.Sprint("from", numbers[0]), func(t *testing.T) { test(t, draw(numbers, nestgen.Profiles)) })
	}
}

func TestRandomNests(t *testing.T) {
	configs := configurations(t)
	if *bundleDir != "" {
		configs = configs[:1]
	}
	shares := tally{}
	inBatches(t, func(t *testing.T, nests []*nestgen.Nest) {
		b := translate(t, nests, nestgen.Annotated)
		if len(b.Nests) == 0 {
			return
		}
		sequential := b.run(t, harness.Sequential)
		var first *run
		for _, config := range configs {
			translated := b.runTraced(t, config, shares)
			b.compare(t, sequential, translated, allowRounding)
			if first == nil {
				first = translated
			} else {
				b.compare(t, first, translated, sameBits)
			}
		}
		if *bundleDir != "" {
			b.bundle(t, fmt.Sprint("nests", nests[0].Number), first.stdout)
		}
	})
	shares.judge(t)
}

// bundle writes the translated program and its expected output.
func (b *batch) bundle(t *testing.T, name, expected string) {
	path, err := filepath.Abs(filepath.Join(*bundleDir, name))
	if err != nil {
		t.Fatal(err)
	}
	b.module.Go(t, "build", "-buildvcs=false", "-ldflags=-w", "-tags", harness.Translated.Tags, "-o", path, ".").MustSucceed(t)
	if err := os.WriteFile(path+".expected", []byte(expected), 0o644); err != nil {
		t.Fatal(err)
	}
}
