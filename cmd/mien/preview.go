package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"strings"
	"sync"
	"time"

	"golang.org/x/image/draw"

	"mien/api"
)

const (
	// A cell of the terminal shows two pixels, one above the other.
	previewColumns, previewRows = 48, 14
	previewEvery                = 100 * time.Millisecond
)

// previewIf shows a camera below the prompts while work runs. A picture that cannot be had is left out, since work reports why.
func (c *console) previewIf(ctx context.Context, wanted bool, client *api.Client, camera string, work func()) {
	var filming sync.WaitGroup
	defer c.showPicture("")
	defer filming.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	filming.Go(func() {
		for ticks := time.Tick(previewEvery); wanted && ctx.Err() == nil; <-ticks {
			encoded, _ := client.Picture(ctx, camera)
			if picture, err := jpeg.Decode(bytes.NewReader(encoded)); err == nil {
				c.showPicture(inBlocks(picture))
			}
		}
	})
	work()
}

// inBlocks draws a picture as a mirror would show it. Each row starts with a new line.
func inBlocks(picture image.Image) string {
	size := picture.Bounds().Size()
	scale := min(previewColumns/float64(size.X), 2*previewRows/float64(size.Y))
	small := image.NewRGBA(image.Rect(0, 0, int(scale*float64(size.X)), int(scale*float64(size.Y))/2*2))
	draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	var text strings.Builder
	for y := 0; y < small.Rect.Dy(); y += 2 {
		text.WriteString("\n")
		for x := small.Rect.Dx() - 1; x >= 0; x-- {
			upper, lower := small.RGBAAt(x, y), small.RGBAAt(x, y+1)
			fmt.Fprintf(&text, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm▀", upper.R, upper.G, upper.B, lower.R, lower.G, lower.B)
		}
		text.WriteString("\x1b[m")
	}
	return text.String()
}
