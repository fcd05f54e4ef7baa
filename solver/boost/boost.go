// Package boost parts two classes of points by gradient-boosted decision trees.
package boost

import (
	"cmp"
	"math"
	"slices"
)

// A Model is the sum of its trees.
type Model []Tree

// A Tree is full and stored level by level: the children of split i are 2i+1 and 2i+2.
type Tree struct {
	// A point goes to the second child if its value of a split's feature is above that split's cut.
	Features []int     `json:"features"`
	Cuts     []float32 `json:"cuts"`
	Leaves   []float32 `json:"leaves"`
}

// Score returns the log-odds of the first class.
func (m Model) Score(point []float64) (sum float64) {
	for _, tree := range m {
		sum += tree.score(point)
	}
	return sum
}

func (t Tree) score(point []float64) float64 {
	node := 0
	for node < len(t.Cuts) {
		node = t.child(node, point)
	}
	return float64(t.Leaves[node-len(t.Cuts)])
}

func (t Tree) child(node int, point []float64) int {
	if point[t.Features[node]] > float64(t.Cuts[node]) {
		return 2*node + 2
	}
	return 2*node + 1
}

const (
	bins         = 64
	learningRate = 0.15
	// ridge shrinks the leaves that few points reach.
	ridge = 5
)

// sums are those of the loss's first and second derivatives.
type sums struct{ slope, curvature float64 }

func (s sums) plus(o sums, sign float64) sums {
	return sums{s.slope + sign*o.slope, s.curvature + sign*o.curvature}
}
func (s sums) gain() float64 { return s.slope * s.slope / (s.curvature + ridge) }

type trainer struct {
	points [][]float64
	cuts   [][]float32 // of each feature, ascending
	binned [][]uint8   // for each point and feature, how many cuts it is above
}

// Train grows trees of a depth by Newton steps on the logistic loss. Neither class may be empty.
func Train(first, second [][]float64, trees, depth int) (m Model) {
	t := newTrainer(slices.Concat(first, second))
	scores, derivatives := make([]float64, len(t.points)), make([]sums, len(t.points))
	for range trees {
		for i, score := range scores {
			chance := 1 / (1 + math.Exp(-score))
			if derivatives[i] = (sums{chance, chance * (1 - chance)}); i < len(first) {
				derivatives[i].slope--
			}
		}
		m = append(m, t.grow(derivatives, depth))
		for i, point := range t.points {
			scores[i] += m[len(m)-1].score(point)
		}
	}
	return m
}

func newTrainer(points [][]float64) *trainer {
	t := &trainer{points: points, cuts: make([][]float32, len(points[0])), binned: make([][]uint8, len(points))}
	values := make([]float64, len(points))
	for feature := range t.cuts {
		for i, point := range points {
			values[i] = point[feature]
		}
		slices.Sort(values)
		for bin := 1; bin < bins; bin++ {
			t.cuts[feature] = append(t.cuts[feature], short(values[bin*len(values)/bins]))
		}
		for i, point := range points {
			above, _ := slices.BinarySearchFunc(t.cuts[feature], point[feature], func(cut float32, v float64) int { return cmp.Compare(float64(cut), v) })
			t.binned[i] = append(t.binned[i], uint8(above))
		}
	}
	return t
}

func (t *trainer) grow(derivatives []sums, depth int) (tree Tree) {
	nodes := make([]int, len(t.points))
	for level := range depth {
		firstNode, features := len(tree.Cuts), len(t.cuts)
		histograms := make([][bins]sums, features<<level)
		for i, d := range derivatives {
			own := histograms[(nodes[i]-firstNode)*features:]
			for feature, bin := range t.binned[i] {
				own[feature][bin] = own[feature][bin].plus(d, 1)
			}
		}
		for own := range slices.Chunk(histograms, features) {
			feature, bin := bestSplit(own)
			tree.Features, tree.Cuts = append(tree.Features, feature), append(tree.Cuts, t.cuts[feature][bin])
		}
		for i, point := range t.points {
			nodes[i] = tree.child(nodes[i], point)
		}
	}
	leaves := make([]sums, 1<<depth)
	for i, d := range derivatives {
		leaves[nodes[i]-len(tree.Cuts)] = leaves[nodes[i]-len(tree.Cuts)].plus(d, 1)
	}
	for _, leaf := range leaves {
		tree.Leaves = append(tree.Leaves, short(-learningRate*leaf.slope/(leaf.curvature+ridge)))
	}
	return tree
}

func bestSplit(histograms [][bins]sums) (feature, bin int) {
	var all sums
	for _, s := range histograms[0] {
		all = all.plus(s, 1)
	}
	best := math.Inf(-1)
	for f := range histograms {
		var below sums
		for b, s := range histograms[f][:bins-1] {
			below = below.plus(s, 1)
			if gain := below.gain() + all.plus(below, -1).gain(); gain > best {
				best, feature, bin = gain, f, b
			}
		}
	}
	return feature, bin
}

// short rounds, so that a stored model is small.
func short(x float64) float32 { return float32(math.Round(x*1e4) / 1e4) }
