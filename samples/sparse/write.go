package sparse

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
)

// WriteMarket writes a in the Matrix Market format, from which [ReadMarket]
// gets the same bits: a [*Dense] as an array, and any other in coordinates. It
// writes nothing if a fails its Check.
func WriteMarket(w io.Writer, a Matrix) error {
	if err := a.Check(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if dense, ok := a.(*Dense); ok {
		fmt.Fprintf(out, "%%%%MatrixMarket matrix array real general\n%d %d\n", dense.Rows, dense.Cols)
		for k := range dense.Val {
			writeLine(out, dense.Val[k%dense.Rows*dense.Cols+k/dense.Rows])
		}
		return out.Flush()
	}
	entries := a.CSR().COO()
	fmt.Fprintf(out, "%s\n%d %d %d\n", exampleBanner, entries.Rows, entries.Cols, len(entries.Val))
	for k, v := range entries.Val {
		writeLine(out, v, entries.Row[k], entries.Col[k])
	}
	return out.Flush()
}

// WriteVector writes one number a line, with the fewest digits that read back exactly.
func WriteVector(w io.Writer, x []float64) error {
	out := bufio.NewWriter(w)
	for _, v := range x {
		writeLine(out, v)
	}
	return out.Flush()
}

// writeLine writes the indices, counted from 1, and then the value.
func writeLine(out *bufio.Writer, value float64, indices ...int32) {
	line := out.AvailableBuffer()
	for _, index := range indices {
		line = append(strconv.AppendInt(line, int64(index)+1, 10), ' ')
	}
	line = append(strconv.AppendFloat(line, value, 'g', -1, 64), '\n')
	_, _ = out.Write(line) // Flush reports the error
}
