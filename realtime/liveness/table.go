package liveness

import (
	_ "embed"
	"encoding/json"
	"sync"

	"mien/solver/boost"
)

// A Table is all that was fitted, by mien-lab fit --liveness.
type Table struct {
	// A texture below Fake ends an attempt. From Plausible on, a movement can make up for the doubt.
	Fake      float64 `json:"fake"`
	Plausible float64 `json:"plausible"`
	// Leeway is how far a clearly live texture may lie below a camera's usual one.
	Leeway float64 `json:"leeway"`
	// Quiet is the overall evidence that such a face has to pass, and a photo with as good a texture does not.
	Quiet float64 `json:"quiet"`

	// The recent evidence, plus TextureWeight times the texture,
	// has to pass Alive, or AliveInGrey where there is no texture.
	TextureWeight float64 `json:"texture_weight"`
	Alive         float64 `json:"alive"`
	AliveInGrey   float64 `json:"alive_in_grey"`
	// Movement gives the log-odds of life for a Movement's Values.
	Movement boost.Model `json:"movement"`
}

//go:embed table.json
var tableFile []byte

// Shipped is the daemon's table.
var Shipped = sync.OnceValue(func() (t *Table) {
	if err := json.Unmarshal(tableFile, &t); err != nil {
		panic(err)
	}
	return t
})

// Margin is by how much a movement and a texture together pass for life.
func (t *Table) Margin(movement float64, texture Texture) float64 {
	if !texture.Known {
		return movement - t.AliveInGrey
	}
	return min(movement+t.TextureWeight*texture.Score-t.Alive, texture.Score-t.Plausible)
}

// Clear reports whether a texture is clearly live at a camera.
func (t *Table) Clear(texture, usual Texture) bool {
	return texture.Known && usual.Known && texture.Score >= max(usual.Score-t.Leeway, t.Plausible+t.Leeway)
}
