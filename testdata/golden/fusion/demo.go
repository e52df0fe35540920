package fusion

import "fmt"

// Demo smooths a rod, and then one that has too few temperatures.
func Demo() {
	r := &Rod{N: 70, Heat: make([]float32, 70)}
	for i := range r.Heat {
		r.Heat[i] = float32(i * i % 11)
	}
	old := make([]float32, 70)
	fmt.Println(Diffuse(old, r), r.Heat)
	defer func() { fmt.Println(recover(), r.Heat) }()
	r.Heat = r.Heat[:60]
	Diffuse(old, r)
}
