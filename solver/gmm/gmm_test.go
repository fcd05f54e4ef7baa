package gmm_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"mien/internal/dev/fixture"
	"mien/solver/gmm"
	"mien/solver/vec"
)

const dim = 5

// clusters draws vectors from four overlapping clouds.
func clusters(count, seed int) vec.Matrix {
	centres, features := vec.Gaussian(4, dim, fixture.Rand(0)), vec.Gaussian(count, dim, fixture.Rand(seed))
	vec.Scale(features.Data, 0.6)
	for i := range count {
		vec.AddScaled(features.Row(i), 1, centres.Row(i%4))
	}
	return features
}

func trained() *gmm.Model {
	features := clusters(1000, 1)
	model := gmm.Initial(features, 6, fixture.Rand(2))
	for range 10 {
		model, _ = model.Improve(features)
	}
	return model
}

func statsOf(model *gmm.Model, features vec.Matrix) gmm.Stats {
	var alignment gmm.Alignment
	alignment.Align(model, features)
	stats := model.NewStats()
	stats.Collect(&alignment)
	return stats
}

// posteriors is Bayes' rule in float64.
func posteriors(model *gmm.Model, vector []float32) (shares []float64, logLikelihood float64) {
	for c, weight := range model.Weights {
		joint := float64(weight)
		for d, v := range vector {
			joint *= distuv.Normal{Mu: float64(model.Means.Row(c)[d]), Sigma: math.Sqrt(float64(model.Variances.Row(c)[d]))}.Prob(float64(v))
		}
		shares = append(shares, joint)
	}
	total := floats.Sum(shares)
	floats.Scale(1/total, shares)
	return shares, math.Log(total)
}

func TestEMNeverLowersTheLikelihood(t *testing.T) {
	const rounding = 1e-5
	for seed := 1; seed <= 5; seed++ {
		features := clusters(1000, seed)
		model, first := gmm.Initial(features, 2*seed, fixture.Rand(seed)).Improve(features)
		last := first
		for step := range 40 {
			next, likelihood := model.Improve(features)
			if !(likelihood >= last-rounding) {
				t.Fatalf("seed %d, step %d: the likelihood fell from %v to %v", seed, step, last, likelihood)
			}
			model, last = next, likelihood
		}
		if last < first+0.3 {
			t.Errorf("seed %d: the likelihood only went from %v to %v", seed, first, last)
		}
		fixture.Near(t, "total weight", floats.Sum(vec.Convert[float64](model.Weights)), 1, 1e-4)
	}
}

func TestEMSurvivesIdenticalVectors(t *testing.T) {
	features := vec.NewMatrix(50, dim)
	model, _ := gmm.Initial(features, 3, fixture.Rand(1)).Improve(features)
	if _, err := gmm.New(model.Parameters); err != nil {
		t.Error(err)
	}
}

func TestPosteriorsFollowBayes(t *testing.T) {
	model, features := trained(), clusters(50, 3)
	for i := range features.Rows {
		var alignment gmm.Alignment
		alignment.Align(model, features.Slice(i, i+1))
		want, logLikelihood := posteriors(model, features.Row(i))
		fixture.Near(t, "log likelihood", alignment.LogLikelihood, logLikelihood, 1e-3)
		for c, count := range statsOf(model, features.Slice(i, i+1)).Counts {
			fixture.Near(t, "posterior", count, want[c], 2e-4)
		}
	}
}

func TestFarVectorStillCountsOnce(t *testing.T) {
	stats := statsOf(trained(), vec.RowVector(slices.Repeat([]float32{1000}, dim)))
	fixture.Near(t, "count", floats.Sum(stats.Counts), 1, 1e-5)
}

func shifted(model *gmm.Model, offset []float32) *gmm.Model {
	p := model.Parameters
	p.Means.Data = slices.Clone(p.Means.Data)
	for i, v := range offset {
		p.Means.Data[i] += v * float32(math.Sqrt(float64(p.Variances.Data[i])))
	}
	return fixture.Must(gmm.New(p))
}

func TestLikelihoodRatioIsACloseLowerBound(t *testing.T) {
	model, features := trained(), clusters(200, 5)
	offset := model.Centre(statsOf(model, clusters(60, 4))).MAP()
	var own, everybody gmm.Alignment
	own.Align(shifted(model, offset), features)
	everybody.Align(model, features)
	exact := (own.LogLikelihood - everybody.LogLikelihood) / 200
	fixture.Near(t, "the ratio", model.Centre(statsOf(model, features)).LikelihoodRatio(offset), exact-0.02, 0.021)
}

func TestMAPAndSupervectorFollowTheirFormulas(t *testing.T) {
	model := trained()
	stats := statsOf(model, clusters(60, 4))
	offset := model.Centre(stats).MAP()
	adapted := shifted(model, offset)
	var want []float64
	for i, mean := range vec.Convert[float64](model.Means.Data) {
		count, sigma := stats.Counts[i/dim], math.Sqrt(float64(model.Variances.Data[i]))
		alpha := count / (count + 12)
		fixture.Near(t, "adapted mean", adapted.Means.Data[i], alpha*stats.Sums[i]/count+(1-alpha)*mean, 1e-5)
		want = append(want, math.Sqrt(float64(model.Weights[i/dim]))*(stats.Sums[i]-count*mean)/(sigma*(count+12)))
	}
	for i, got := range model.MeanShifted(offset) {
		fixture.Near(t, "supervector", got, want[i]/floats.Norm(want, 2), 1e-5)
	}
}

func TestSubtractUndoesAddExactly(t *testing.T) {
	model := trained()
	total := statsOf(model, clusters(30, 1))
	var parts []gmm.Stats
	for seed := range 200 {
		parts = append(parts, statsOf(model, clusters(1+seed, seed)))
		total.Add(parts[seed])
	}
	for _, i := range fixture.Rand(1).Perm(len(parts)) {
		total.Subtract(parts[i])
	}
	fixture.Equal(t, "statistics", total, statsOf(model, clusters(30, 1)))
}

func TestMalformedParametersAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*gmm.Parameters){
		"no components": func(p *gmm.Parameters) { p.Weights = nil },
		"zero weight":   func(p *gmm.Parameters) { p.Weights[0] = 0 },
		"zero variance": func(p *gmm.Parameters) { p.Variances.Data[0] = 0 },
		"NaN mean":      func(p *gmm.Parameters) { p.Means.Data[0] = float32(math.NaN()) },
		"short means":   func(p *gmm.Parameters) { p.Means.Data = p.Means.Data[1:] },
	} {
		p := trained().Parameters
		spoil(&p)
		if _, err := gmm.New(p); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
