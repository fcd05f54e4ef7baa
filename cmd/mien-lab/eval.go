package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mien/internal/lab"
)

type evalCommand struct {
	Protocol string   `arg:"" help:"A TSV with the columns role (enroll or probe), person, sample and path."`
	System   []string `default:"fused" enum:"${systems}" placeholder:"NAME" help:"One or more of ${systems} (default: fused)."`
	Scores   string   `type:"path" placeholder:"FILE" help:"Write every trial's score as TSV."`
	DET      string   `name:"det" type:"path" placeholder:"FILE" help:"Draw a DET plot, as .png, .svg or .pdf."`
	JSON     bool     `name:"json" help:"Print JSON, one line for each system."`

	modelFlag    `embed:""`
	Alone        bool     `group:"Variants" help:"The daemon's rules: judge each claim as if nobody else were enrolled."`
	Gallery      int      `group:"Variants" placeholder:"N" help:"The daemon's rules: identify among N people. Those past the first N are strangers, and simulated people fill what is short."`
	Cohort       []string `group:"Variants" sep:"none" placeholder:"DIR" help:"gmm-zt, gmm-jfa: folders of other people for ZT-norm (default: people drawn from the JFA model)."`
	Problem      []string `group:"Variants" default:"B" enum:"A,B" help:"sparse: A, or B with its error term."`
	Supervectors []string `group:"Variants" default:"mean-shifted" enum:"mean,mean-shifted" help:"sparse: mean or mean-shifted."`
	Ratio        []string `group:"Variants" default:"l1" enum:"l1,l2" help:"sparse: the l1 norm ratio or the l2 residual ratio."`
	Eigenfaces   []int    `group:"Variants" default:"80" help:"mmv, msc, hmm: how many; the paper has 20,40,60,80."`
}

func (*evalCommand) Help() string {
	return "Systems and variants take lists with commas; every combination is run."
}

func (c *evalCommand) Validate() error {
	switch {
	case len(c.Eigenfaces) == 0 || slices.Min(c.Eigenfaces) < 1 || slices.Max(c.Eigenfaces) > 500:
		return errors.New("--eigenfaces must be from 1 to 500")
	case c.Gallery < 0 || c.Gallery > 1e6:
		return errors.New("--gallery must be from 1 to 1000000")
	case c.Scores != "" && len(c.systems()) > 1:
		return errors.New("--scores takes one system at a time")
	case c.DET != "" && !slices.Contains([]string{".png", ".svg", ".pdf"}, strings.ToLower(filepath.Ext(c.DET))):
		return errors.New("--det must end in .png, .svg or .pdf")
	}
	return nil
}

func (c *evalCommand) systems() []lab.Options {
	systems := []lab.Options{{Alone: c.Alone, Gallery: c.Gallery, Cohort: c.Cohort}}
	systems = vary(systems, c.System, func(o *lab.Options, v string) { o.System = v })
	systems = vary(systems, c.Ratio, func(o *lab.Options, v string) { o.Ratio = v })
	systems = vary(systems, c.Supervectors, func(o *lab.Options, v string) { o.Supervectors = v })
	systems = vary(systems, c.Problem, func(o *lab.Options, v string) { o.Problem = v })
	systems = vary(systems, c.Eigenfaces, func(o *lab.Options, v int) { o.Eigenfaces = v })
	// A variant that means nothing to a system leaves its name as it is.
	named := map[string]bool{}
	return slices.DeleteFunc(systems, func(o lab.Options) bool {
		defer func() { named[o.String()] = true }()
		return named[o.String()]
	})
}

func vary[T any](systems []lab.Options, values []T, set func(*lab.Options, T)) (varied []lab.Options) {
	for _, system := range systems {
		for _, value := range values {
			set(&system, value)
			varied = append(varied, system)
		}
	}
	return varied
}

func (c *evalCommand) Run(l *lab.Lab) error {
	protocol, err := lab.ReadProtocol(c.Protocol)
	if err = errors.Join(err, c.apply(l)); err != nil {
		return err
	}
	if c.Gallery > 0 {
		protocol.Enrolments = protocol.Enrolments[:min(len(protocol.Enrolments), c.Gallery)]
	}
	evaluations, err := l.Evaluate(protocol, c.systems()...)
	if err != nil {
		return err
	}
	for _, e := range evaluations {
		if c.JSON {
			err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(e.Report()))
		} else {
			fmt.Println(e.Report())
		}
	}
	if c.Scores != "" {
		var scores bytes.Buffer
		err = errors.Join(err, evaluations[0].WriteScores(&scores), os.WriteFile(c.Scores, scores.Bytes(), 0o644))
	}
	if c.DET != "" {
		err = errors.Join(err, lab.DrawDET(c.DET, filepath.Base(c.Protocol), evaluations))
	}
	return err
}
