package api

import "time"

// A Role is what a credential of the web page may do.
type Role string

// The roles.
const (
	Admin   Role = "admin"
	Kiosk   Role = "kiosk"   // shows the doors, and nothing else
	Monitor Role = "metrics" // reads the metrics
	Joiner  Role = "join"    // sends one person's face, once, to be approved
	Program Role = "token"   // has the rights of a Token
)

// A LinkRequest asks for a credential.
type LinkRequest struct {
	Role Role `json:"role"`
	// Door binds a Kiosk to the door of that name.
	Door string `json:"door,omitempty"`
	// Person is the name under which a Joiner is to be enrolled.
	Person string `json:"person,omitempty"`
}

// A Link signs one browser in. For the role Monitor, it is the metrics and their bearer token.
type Link struct {
	URL     string    `json:"url"`
	Token   string    `json:"token,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

// A Door is what a kiosk knows of one.
type Door struct {
	Name   string `json:"name"`
	Camera string `json:"camera"`
}

// An Application is a face that somebody has sent through their link. It grants nothing until it is approved.
type Application struct {
	Name string    `json:"name"`
	Time time.Time `json:"time"`
	// Face is a JPEG.
	Face []byte `json:"face"`
}

// A JoinRequest comes with the person's pictures.
type JoinRequest struct {
	Consent bool `json:"consent"`
}
