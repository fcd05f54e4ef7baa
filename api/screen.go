package api

// A Screen is all that the screen at a door shows at one moment. It holds only what may be seen in public.
type Screen struct {
	Door    string  `json:"door"`
	Camera  string  `json:"camera"`
	Message Message `json:"message"`
	// Step counts the turns of a challenge from 1 to Steps. Again is set if the head must first come back from the same turn.
	Step  int  `json:"step,omitempty"`
	Steps int  `json:"steps,omitempty"`
	Again bool `json:"again,omitempty"`
	// Person and the ID of their Opening come with ShowWelcome.
	Person  string `json:"person,omitempty"`
	Opening string `json:"opening,omitempty"`
}

// A Message names a text of the screen. Each Action is one too.
type Message string

// The state of the door itself.
const (
	ShowIdle       Message = "idle"
	ShowBadge      Message = "badge" // instead of idle, where a face alone opens nothing
	ShowUnlocked   Message = "unlocked"
	ShowLockdown   Message = "lockdown"
	ShowWait       Message = "wait" // the camera serves somebody else, or an opening is under way
	ShowNoCamera   Message = "no_camera"
	ShowBlind      Message = "blind" // the camera is covered, or there is no light
	ShowOutOfOrder Message = "out_of_order"
	ShowNoDoor     Message = "no_door" // the config has none of that name
)

// Advice to a face that is of no use yet.
const (
	ShowMoreLight  Message = "more_light"
	ShowComeCloser Message = "come_closer"
	ShowMiddle     Message = "move_to_middle"
	ShowUncover    Message = "uncover"
)

// What has become of a visit.
const (
	ShowWelcome       Message = "welcome"
	ShowAdmitted      Message = "admitted"  // to somebody who stays after their welcome
	ShowPassedOn      Message = "passed_on" // to an access panel that has given no answer
	ShowNotOpened     Message = "not_opened"
	ShowNotRecognised Message = "not_recognised"
	ShowTryAgain      Message = "try_again" // another try will start by itself
	ShowNotConfirmed  Message = "not_confirmed"
	ShowNotAllowed    Message = "not_allowed"
	ShowExpired       Message = "expired"
	ShowLockedOut     Message = "locked_out"
)
