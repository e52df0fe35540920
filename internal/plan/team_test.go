package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gopar/gopar/internal/kernel"
)

func describeTeam(k *kernel.Kernel) string {
	t := k.Team
	if t == nil {
		return k.NoTeam.Reason
	}
	words := []string{fmt.Sprint(len(t.Loops)), [...]string{"threads", "loads", "lanes"}[t.Gain]}
	for i, holds := range []bool{t.InAll, t.Guarded, t.Waits} {
		if holds {
			words = append(words, []string{"mean", "guarded", "waits"}[i])
		}
	}
	return strings.Join(words, " ")
}

// TestTeams gives the number of shared loops, the gain and the team's needs, or else a part of the reason for having none.
func TestTeams(t *testing.T) {
	const sum = "s := 0.0\n//par:reduction sum(s)\n"
	for body, want := range map[string]string{
		sum + "for j := range w { s += b[i*w+j] * b[j] }; a[i] = s":                                         "1 lanes",
		sum + "for j := range w { s += b[i*w+j] }; a[i] += s":                                               "1 lanes waits",
		"//par:reduction sum(a[i])\nfor j := range w { a[i] += b[i*w+j] }":                                  "1 lanes waits",
		"ok := true; for _, e := range m[i] { ok = ok && e > 0 }; if ok { a[i] = 1 }":                       "1 lanes",
		sum + "for j := range w { s += b[j*n+i] }; a[i] = s":                                                "1 threads",
		sum + "for j := range w { s += b[j] }; a[i] = s":                                                    "1 threads",
		sum + "for j := range w { s += b[i*w+j] * float64(j%k) }; a[i] = s":                                 "1 loads",
		"s := 0.0; for j := index[i]; j < index[i+1]; j++ { s = max(s, b[j]) }; a[i] = s":                   "1 lanes mean",
		"s := 0.0; for _, e := range m[i] { s = max(s, e) }; for j := range w { m[i][j] /= s }":             "2 lanes waits",
		"s := 0.0; for j := range w { s = max(s, b[i*w+j]); a[i*w+j] = b[i*w+j] }; ps[i].x = s":             "1 lanes guarded",
		"var p particle\n//par:reduction max(p.x)\nfor _, e := range m[i] { p.x = max(p.x, e) }; ps[i] = p": "1 lanes",
		"s := 0.0; for j := range w { s += b[i*w+j] }; a[i] = s":                                            "1 loads",

		"s := 0.0; for j := range w { s += b[j*n+i] }; a[i] = s":                                               "already read neighbouring",
		"s := 0.0; for j := range w { s = s/2 + b[i*w+j] }; a[i] = s":                                          "no inner loop has a reduction",
		"var t [2]int\n//par:reduction sum(t[1])\nfor j := range w { t[1] += int(b[i*w+j]) }; index[i] = t[k]": "cannot stand in for",
		sum + "for j := range 3 { s += b[i*3+j] }; a[i] = s":                                                   "at most 8 iterations",
		sum + "for j := 0; j < w; j += 2 { s += b[i*w+j] }; a[i] = s":                                          "does not count up by 1",
		sum + "for j := range w { s += b[i*w+j] }; for j := 1; j < w; j++ { m[i][j] = m[i][j-1] + s }":         "may depend on each other",
		sum + "for j := range w { for c := range 3 { s += b[i*w+j+c] * float64(j%k) } }; a[i] = s":             "cannot be listed",
		"for j := range w { s := 0; for c := range k { s += int(b[i*k+c] * b[c*w+j]) }; index[i*w+j] = s }":    "already read neighbouring",
	} {
		got := describeTeam(kernelOf(t, "for i := range n {\n"+body+"\n}"))
		if isReason := !strings.ContainsAny(want[:1], "12"); isReason && !strings.Contains(got, want) || !isReason && got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

// TestTogether gives, for each loop but the first, the number of loops in its kernel or a part of the reason for having its own.
func TestTogether(t *testing.T) {
	const (
		copyAll  = "for i := range n { a[i] = b[i] } | "
		copyRows = "for i := 1; i < n; i++ { for j := range w { m[i][j] = b[j] } } | "
	)
	for loops, want := range map[string]string{
		copyAll + "for i := range n { b[i] += a[i] } | reduction(+:k) for _, e := range b { k += int(e) }": "3 | 3",
		copyAll + "for i := range n { b[i] = a[i+1] } | for i := range n { b[i]++ }":                       "other threads run | 2",
		copyRows + "for i := 1; i < n; i++ { for j := range w { m[i][j]++ } }":                             "2",

		copyRows + "for i := 1; i < n; i++ { for j := 1; j < w; j++ { m[i][j] += m[i][j-1] } }": "no longer share the inner loops",
		copyAll + "for i := range n { b[i] = a[i] * m[0][index[i]] }":                           "would have to be saved",
		copyAll + "for i := 0; i < n; i += k { index[i]++ }":                                    "not a constant",
		copyAll + "for i := min(k, w); i < n; i++ { index[i]++ }":                               "cannot compute min(k, w) again",
	} {
		planned := planAdjacent(t, loops)
		for i, verdict := range strings.Split(want, " | ") {
			var got string
			switch l := planned.Loops[i+1]; {
			case l.NoFusion != nil:
				got = l.NoFusion.Reason
			case l.NotTogether != nil:
				got = l.NotTogether.Reason
			default:
				got = fmt.Sprint(len(l.Together.Loops))
			}
			if !strings.Contains(got, verdict) {
				t.Errorf("%s: loop %d has %q, want %q", loops, i+2, got, verdict)
			}
		}
	}
}
