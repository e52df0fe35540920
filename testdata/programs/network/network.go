//go:build !gopar

// Network classifies a batch of random inputs with a small multilayer perceptron.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A Tensor holds one sample in each row.
type Tensor struct {
	Rows, Cols int
	Data       []float32
}

func NewTensor(rows, cols int) *Tensor {
	return &Tensor{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
}

func (t *Tensor) Row(i int) []float32     { return t.Data[i*t.Cols : (i+1)*t.Cols] }
func (t *Tensor) Set(i, j int, v float32) { t.Data[i*t.Cols+j] = v }

func (t *Tensor) Randomise(rng *rand.Rand, scale float64) *Tensor {
	for i := range t.Data {
		t.Data[i] = float32(rng.NormFloat64() * scale)
	}
	return t
}

type Layer interface {
	Forward(in *Tensor) *Tensor
}

type Dense struct {
	Weights *Tensor // a row for each output
	Bias    []float32
}

func NewDense(rng *rand.Rand, inputs, outputs int) *Dense {
	return &Dense{
		Weights: NewTensor(outputs, inputs).Randomise(rng, math.Sqrt(2/float64(inputs))),
		Bias:    NewTensor(1, outputs).Randomise(rng, 0.1).Data,
	}
}

func dot(a, b []float32) (sum float32) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func (d *Dense) Forward(in *Tensor) *Tensor {
	out := NewTensor(in.Rows, len(d.Bias))
	//par:parallel
	for i := range in.Rows {
		for j, bias := range d.Bias {
			out.Set(i, j, bias+dot(in.Row(i), d.Weights.Row(j)))
		}
	}
	return out
}

type ReLU struct{ Leak float32 }

func (r ReLU) Forward(t *Tensor) *Tensor {
	//par:parallel
	for i, v := range t.Data {
		if v < 0 {
			t.Data[i] = v * r.Leak
		}
	}
	return t
}

type Softmax struct{}

func (Softmax) Forward(t *Tensor) *Tensor {
	//par:parallel
	for i := range t.Rows {
		row := t.Row(i)
		top, total := slices.Max(row), float32(0)
		for j, v := range row {
			row[j] = float32(math.Exp(float64(v - top)))
			total += row[j]
		}
		for j := range row {
			row[j] /= total
		}
	}
	return t
}

type Network []Layer

func (n Network) Forward(t *Tensor) *Tensor {
	for _, layer := range n {
		t = layer.Forward(t)
	}
	return t
}

// score returns the mean cross-entropy, and the number of samples classified rightly.
func score(probabilities *Tensor, labels []int) (loss float64, right int) {
	//par:reduction sum(loss, right)
	for i, label := range labels {
		row := probabilities.Row(i)
		loss -= math.Log(float64(row[label]))
		if slices.Index(row, slices.Max(row)) == label {
			right++
		}
	}
	return loss / float64(len(labels)), right
}

func main() {
	const batch, inputs, hidden, classes = 192, 128, 96, 10
	rng := rand.New(rand.NewPCG(5, 6))
	net := Network{
		NewDense(rng, inputs, hidden), ReLU{Leak: 0.01},
		NewDense(rng, hidden, hidden), ReLU{},
		NewDense(rng, hidden, classes), Softmax{},
	}
	labels := make([]int, batch)
	for i := range labels {
		labels[i] = rng.IntN(classes)
	}
	probabilities := net.Forward(NewTensor(batch, inputs).Randomise(rng, 1))
	loss, right := score(probabilities, labels)
	fmt.Printf("loss %.5f, %d of %d right\n", loss, right, batch)
	fmt.Println(probabilities.Row(0), probabilities.Row(batch-1))
}
