package goroutine

import "github.com/gopar/gopar/internal/plan"

// tiles writes the attempt to run the whole nest in tiles, unless it has been launched on a device.
// It returns the condition that it has run one way or the other.
func (r *renderer) tiles(out *code, c *counting, call, launched string) (finished string) {
	done, wanted := r.names.Fresh("tiled"), call+".Tileable()"
	if finished = done + " > 0"; launched != "" {
		wanted, finished = "!"+launched+" && "+wanted, launched+" || "+finished
	}
	site := r.kernelSite(c, run{first: "0"}, done, c.count)
	site.Call = call
	out.line("%s := 0", done)
	out.when(wanted, func() { out.add(r.kernels.Call(c.Tiles.Kernel, site)) })
	r.advanceKept(out, c, done+" > 0")
	return finished
}

// innerTiles writes the attempt to run an inner nest in tiles and, failing that, in its kernel.
// It returns the variable that says how many iterations ran.
func (r *renderer) innerTiles(out *code, c *counting, whole run) (done string) {
	done = r.names.Fresh("tiled")
	site := r.kernelSite(c, whole, done, c.count)
	site.Call = r.task + ".Call()"
	out.line("%s := 0", done)
	out.when(allOf(c.count+" > 0", r.pays(c, c.count, c.Tiles.Work, plan.LeastTiledWork), whole.guard), func() {
		out.add(r.kernels.Call(c.Tiles.Kernel, site))
		out.line("%s.Vectorised(%s)", r.task, done)
	})
	if c.Kernel != nil {
		out.when(done+" == 0", func() { out.line("%s = %s", done, r.kernel(out, c, whole)) })
	}
	return done
}

// advanceKept gives the inductions that outlive the loop their final values, if the whole loop ran.
func (r *renderer) advanceKept(out *code, c *counting, ran string) {
	for _, private := range r.loop.Privates {
		if private.Kind == plan.Advanced && private.Kept {
			out.when(ran, func() { out.line("%s = %s", r.nameInCaller(private.Var), r.valueAt(c, private.Var, c.count)) })
		}
	}
}
