package main

import "fmt"

// scanCases compare the int32 scan with the faster of OpenMP's two forms, from the size of a cache to far beyond it.
func scanCases() (scans []benchCase) {
	const elementsInAll = 1 << 30
	for power := 16; power <= 26; power += 2 {
		for _, kind := range []struct{ name, flag string }{{"exclusive", ""}, {"inclusive", " -inclusive"}} {
			scans = append(scans, benchCase{fmt.Sprintf("scan-%s-2^%d", kind.name, power), comparison{
				pkg:   samples + "scan",
				peer:  cProgram{source: "peers/scan.c"},
				size:  fmt.Sprint("-n ", 1<<power, kind.flag),
				full:  fmt.Sprint("-reps ", elementsInAll>>power),
				quick: fmt.Sprint("-reps ", elementsInAll>>power/4),
				speed: atLeast(1),
			}})
		}
	}
	return scans
}

func init() { cases = append(cases, scanCases()...) }
