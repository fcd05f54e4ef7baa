package vec

// Convert returns a copy of x in another number type.
func Convert[To, From byte | int8 | float32 | float64](x []From) []To {
	converted := make([]To, len(x))
	for i, v := range x {
		converted[i] = To(v)
	}
	return converted
}
