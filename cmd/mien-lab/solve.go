package main

import (
	"encoding/json"
	"errors"
	"os"

	"mien/internal/lab"
	"mien/solver/vec"
)

type solveCommand struct {
	L1  l1Command  `cmd:"" name:"l1" help:"Solve Problem B for each row of Y, and write [x e] for each."`
	MMV mmvCommand `cmd:"" name:"mmv" help:"Solve the MMV problem for the frames in Y, and write atoms by frames."`
}

func (*solveCommand) Help() string {
	return `Matrices are float32 .npy files, one vector a row. It prints {"ms": [...]}: CPU time on one thread, cold, after the dictionary is prepared.`
}

type problemFiles struct {
	Atoms   string `arg:"" name:"A.npy" help:"The atoms."`
	Vectors string `arg:"" name:"Y.npy" help:"The vectors to represent."`
	Out     string `required:"" placeholder:"FILE" help:"Where to write the solution."`
}

func (p problemFiles) solve(solver func(atoms, vectors vec.Matrix) (solution vec.Matrix, ms []float64)) error {
	atoms, vectors, err := lab.ReadProblem(p.Atoms, p.Vectors)
	if err != nil {
		return err
	}
	solution, ms := solver(atoms, vectors)
	if err := lab.WriteMatrix(p.Out, solution); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string][]float64{"ms": ms})
}

type l1Command struct {
	problemFiles `embed:""`
	Epsilon      float64 `required:"" placeholder:"E" help:"The largest residual allowed."`
}

func (c *l1Command) Run() error {
	if !(c.Epsilon >= 1e-4) {
		return errors.New("--epsilon must be at least 0.0001")
	}
	return c.solve(func(atoms, probes vec.Matrix) (vec.Matrix, []float64) { return lab.SolveL1(atoms, probes, c.Epsilon) })
}

type mmvCommand struct {
	problemFiles `embed:""`
	Lambda       float64 `required:"" placeholder:"L" help:"The price of each atom in use."`
}

func (c *mmvCommand) Run() error {
	if !(c.Lambda > 0) {
		return errors.New("--lambda must be above 0")
	}
	return c.solve(func(atoms, frames vec.Matrix) (vec.Matrix, []float64) {
		weights, ms := lab.SolveMMV(atoms, frames, c.Lambda)
		return weights, []float64{ms}
	})
}
