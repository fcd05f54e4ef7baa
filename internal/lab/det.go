package lab

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

// DrawDET plots false rejects against false accepts, on the axes that make
// normal scores a straight line. The file's extension chooses the format.
func DrawDET(file, title string, evaluations []*Evaluation) error {
	p := plot.New()
	p.Title.Text, p.Legend.Top = title, true
	p.Add(plotter.NewGrid())
	for i, e := range evaluations {
		t := e.trials()
		if len(t.Genuine) == 0 || len(t.Impostor) == 0 {
			return errors.New("a DET plot needs both true and false trials")
		}
		var points plotter.XYs
		for far := 1e-5; far < 0.5; far *= 1.05 {
			points = append(points, plotter.XY{X: probit(far), Y: probit(min(max(t.FRRAt(far), 1e-3), 0.9))})
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Dashes, line.Width = plotutil.Color(i), plotutil.Dashes(i), vg.Points(1.5)
		p.Add(line)
		p.Legend.Add(e.String(), line)
	}
	label(&p.X, "False accepts", 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5)
	label(&p.Y, "False rejects", 1e-3, 0.01, 0.03, 0.1, 0.2, 0.5, 0.9)
	return p.Save(16*vg.Centimeter, 13*vg.Centimeter, file)
}

var probit = distuv.UnitNormal.Quantile

func label(axis *plot.Axis, text string, rates ...float64) {
	var ticks plot.ConstantTicks
	for _, rate := range rates {
		ticks = append(ticks, plot.Tick{Value: probit(rate), Label: fmt.Sprintf("%.3g%%", 100*rate)})
	}
	axis.Label.Text, axis.Tick.Marker = text, ticks
	axis.Min, axis.Max = ticks[0].Value, ticks[len(ticks)-1].Value
}
