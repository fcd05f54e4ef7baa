// Package onnx rewrites a model whose weights are stored as 8-bit blocks into one
// with plain weights, which OpenCV 4.6 can run.
package onnx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// The numbers of the fields, from onnx.proto.
const (
	modelGraph, modelOpsets = 7, 8
	opsetVersion            = 2

	graphNodes, graphWeights, graphInputs, graphValues = 1, 5, 11, 13
	nodeInputs, nodeOutputs, nodeKind, nodeAttributes  = 1, 2, 4, 5
	attributeName, attributeInt                        = 1, 3
	tensorShape, tensorType, tensorName, tensorData    = 1, 2, 8, 9

	float32Type, int8Type = 1, 3
)

// plainOpset has all that is left of such a model, and OpenCV knows it.
const plainOpset = 13

// Expand returns a model with plain weights. One that has them already is returned as it is.
func Expand(file []byte) ([]byte, error) {
	model, err := parse(file)
	if err != nil {
		return nil, err
	}
	graph, err := parse(model.bytes(modelGraph))
	if err != nil || len(graph.all(graphInputs)) == 0 {
		return nil, errMalformed
	}
	weights := map[string]message{}
	for _, tensor := range graph.messages(graphWeights) {
		weights[tensor.text(tensorName)] = tensor
	}
	all := graph.messages(graphNodes)
	nodes, err := fold(all, weights)
	if err != nil || len(nodes) == len(all) {
		return file, err
	}
	// The other inputs are weights, by names that some no longer have.
	plain := append(graph.without(graphNodes, graphWeights, graphInputs, graphValues), bytesField(graphInputs, graph.all(graphInputs)[0]))
	for _, node := range nodes {
		plain = append(plain, bytesField(graphNodes, node.encode()))
		for _, name := range node.all(nodeInputs) {
			if tensor := weights[string(name)]; tensor != nil {
				plain = append(plain, bytesField(graphWeights, append(tensor.without(tensorName), bytesField(tensorName, name)).encode()))
				delete(weights, string(name))
			}
		}
	}
	opset := message{intField(opsetVersion, plainOpset)}
	return append(model.without(modelGraph, modelOpsets), bytesField(modelGraph, plain.encode()), bytesField(modelOpsets, opset.encode())).encode(), nil
}

// fold works out the nodes that only unpack weights, and returns the others.
func fold(nodes []message, weights map[string]message) (kept []message, err error) {
	for _, node := range nodes {
		var inputs []message
		for _, name := range node.all(nodeInputs) {
			inputs = append(inputs, weights[string(name)])
		}
		constant, output := !slices.ContainsFunc(inputs, func(m message) bool { return m == nil }), node.text(nodeOutputs)
		switch kind := node.text(nodeKind); {
		case constant && kind == "DequantizeLinear" && len(inputs) == 3:
			if weights[output], err = dequantize(node, inputs[0], inputs[1], inputs[2]); err != nil {
				return nil, fmt.Errorf("the weights %s: %w", output, err)
			}
		case constant && kind == "Reshape" && len(inputs) == 2:
			weights[output] = reshape(inputs[0], inputs[1])
		default:
			kept = append(kept, node)
		}
	}
	return kept, nil
}

func reshape(tensor, shape message) message {
	tensor = tensor.without(tensorShape)
	for sizes := shape.bytes(tensorData); len(sizes) >= 8; sizes = sizes[8:] {
		tensor = append(tensor, intField(tensorShape, int(binary.LittleEndian.Uint64(sizes))))
	}
	return tensor
}

// dequantize takes blocks along a tensor's last axis, each with a scale and a zero of its own.
func dequantize(node, tensor, scales, zeros message) (message, error) {
	setting := map[string]int{}
	for _, attribute := range node.messages(nodeAttributes) {
		setting[attribute.text(attributeName)] = attribute.int(attributeInt)
	}
	shape, block := tensor.ints(tensorShape), setting["block_size"]
	codes, scale, zero := tensor.bytes(tensorData), scales.bytes(tensorData), zeros.bytes(tensorData)
	if tensor.int(tensorType) != int8Type || setting["axis"] != len(shape)-1 || len(shape) == 0 || block <= 0 || shape[len(shape)-1] <= 0 {
		return nil, errUnsupported
	}
	row := shape[len(shape)-1]
	blocksInRow := (row-1)/block + 1
	if len(codes)%row != 0 || len(zero) != len(codes)/row*blocksInRow || len(scale) != 4*len(zero) {
		return nil, errMalformed
	}
	data := make([]byte, 0, 4*len(codes))
	for i, code := range codes {
		b := i/row*blocksInRow + i%row/block
		value := (float32(int8(code)) - float32(int8(zero[b]))) * math.Float32frombits(binary.LittleEndian.Uint32(scale[4*b:]))
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return append(tensor.without(tensorType, tensorData), intField(tensorType, float32Type), bytesField(tensorData, data)), nil
}

var errUnsupported = errors.New("only 8-bit blocks along the last axis can be unpacked")
