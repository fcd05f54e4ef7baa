package main

import (
	"mien/api"
	"mien/internal/support/files"
)

// footageFlags say where the frames come from.
type footageFlags struct {
	From   []string `sep:"none" xor:"footage" placeholder:"PATH" help:"Use a video, a picture or a folder of them instead of the camera. May be repeated. For administrators."`
	Camera string   `xor:"footage" placeholder:"NAME" help:"Use this camera of the config instead of the first."`
}

func (f footageFlags) files() ([]string, error) {
	paths, err := files.Media(f.From...)
	if err != nil {
		return nil, api.Invalid(err)
	}
	return paths, nil
}
