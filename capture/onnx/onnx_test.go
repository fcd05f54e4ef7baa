package onnx

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"mien/internal/dev/fixture"
)

func named(number protowire.Number, names ...string) (m message) {
	for _, name := range names {
		m = append(m, bytesField(number, []byte(name)))
	}
	return m
}

func tensor(name string, kind int, data any, shape ...int) field {
	m := append(named(tensorName, name), intField(tensorType, kind), bytesField(tensorData, fixture.Must(binary.Append(nil, binary.LittleEndian, data))))
	for _, size := range shape {
		m = append(m, intField(tensorShape, size))
	}
	return bytesField(graphWeights, m.encode())
}

func node(kind, output string, inputs []string, settings ...field) field {
	return bytesField(graphNodes, slices.Concat(named(nodeKind, kind), named(nodeOutputs, output), named(nodeInputs, inputs...), settings).encode())
}

func setting(name string, value int) field {
	return bytesField(nodeAttributes, append(named(attributeName, name), intField(attributeInt, value)).encode())
}

// packed returns a model with one matrix in 8-bit blocks, and the weights that they stand for.
func packed(rng *rand.Rand, rows, cols, block, axis int) (model []byte, weights []float32) {
	var codes, zeros []int8
	var scales []float32
	for i := range rows * cols {
		if i%cols%block == 0 {
			zeros, scales = append(zeros, int8(rng.Int())), append(scales, rng.Float32())
		}
		codes = append(codes, int8(rng.Int()))
		weights = append(weights, float32(int(codes[i])-int(zeros[len(zeros)-1]))*scales[len(scales)-1])
	}
	const int64Type = 7
	graph := append(named(graphInputs, "picture", "codes"),
		tensor("codes", int8Type, codes, rows, cols), tensor("scales", float32Type, scales), tensor("zeros", int8Type, zeros),
		tensor("shape", int64Type, []int64{int64(cols), 1, int64(rows)}),
		node("DequantizeLinear", "flat", []string{"codes", "scales", "zeros"}, setting("axis", axis), setting("block_size", block)),
		node("Reshape", "weights", []string{"flat", "shape"}),
		node("Conv", "embedding", []string{"picture", "weights"}))
	return message{bytesField(modelGraph, graph.encode())}.encode(), weights
}

func TestExpandUnpacksBlocksOfAnySize(t *testing.T) {
	rng := fixture.Rand(1)
	for range 200 {
		rows, cols := 1+rng.IntN(5), 1+rng.IntN(40)
		model, want := packed(rng, rows, cols, 1+rng.IntN(50), 1)
		plain := fixture.Must(Expand(model))
		graph := fixture.Must(parse(plain)).messages(modelGraph)[0]
		fixture.Equal(t, "nodes, weights and inputs", []int{len(graph.all(graphNodes)), len(graph.all(graphWeights)), len(graph.all(graphInputs))}, []int{1, 1, 1})
		weights, got := graph.messages(graphWeights)[0], make([]float32, len(want))
		fixture.Must(binary.Decode(weights.bytes(tensorData), binary.LittleEndian, got))
		fixture.Equal(t, "the weights", []any{weights.text(tensorName), weights.int(tensorType), weights.ints(tensorShape), got}, []any{"weights", float32Type, []int{cols, 1, rows}, want})
		fixture.Equal(t, "a plain model", fixture.Must(Expand(plain)), plain)
	}
}

func TestExpandRefusesWhatItCannotUnpack(t *testing.T) {
	model, _ := packed(fixture.Rand(1), 2, 8, 4, 0)
	_, err := Expand(model)
	fixture.Says(t, err, "flat", "last axis")
	for _, file := range [][]byte{nil, []byte("<html>"), model[:len(model)-1]} {
		_, err := Expand(file)
		fixture.Equal(t, "the error", err, errMalformed)
	}
}

func expandsToAModelOrFails(t *testing.T, file []byte) {
	if plain, err := Expand(file); err == nil {
		if _, err := parse(plain); err != nil {
			t.Errorf("%x expands to no model", file)
		}
	}
}

func TestExpandSurvivesDamage(t *testing.T) {
	rng := fixture.Rand(1)
	for range 20_000 {
		model, _ := packed(rng, 2, 5, []int{2, math.MaxInt}[rng.IntN(2)], 1)
		for range 1 + rng.IntN(3) {
			model[rng.IntN(len(model))] = byte(rng.Int())
		}
		expandsToAModelOrFails(t, model)
	}
}

func FuzzExpand(f *testing.F) {
	model, _ := packed(fixture.Rand(1), 2, 5, 2, 1)
	f.Add(model)
	f.Fuzz(expandsToAModelOrFails)
}
