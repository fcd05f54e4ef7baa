// Mien is the client of the face verification daemon.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/alecthomas/kong"

	"mien/api"
	"mien/internal/support/cli"
)

type commandLine struct {
	Socket string `default:"${socket}" placeholder:"PATH" help:"The daemon's socket (default: ${socket})."`
	JSON   bool   `name:"json" help:"Print JSON; prompts still go to standard error."`
	cli.Flags

	Enroll   enrollCommand   `cmd:"" help:"Teach mien a face, from the camera or from files."`
	Verify   verifyCommand   `cmd:"" help:"Check that a person is in front of the camera."`
	Identify identifyCommand `cmd:"" help:"Say who is in front of the camera, if anyone."`
	List     listCommand     `cmd:"" help:"List who is enrolled."`
	Set      setCommand      `cmd:"" help:"Change a person's name, groups, badge or dates, or end their face login."`
	Lockers  lockersCommand  `cmd:"" help:"Let screen lockers take your face without head turns, or end that."`
	Remove   removeCommand   `cmd:"" help:"Delete a person and their faces."`
	Import   importCommand   `cmd:"" help:"Enrol and update people from a list of members."`
	Export   exportCommand   `cmd:"" help:"Save all that is held on one person, for them to read."`
	Log      logCommand      `cmd:"" help:"Search the past events."`
	Backup   backupCommand   `cmd:"" help:"Save everybody to a file, under a passphrase. It needs root."`
	Restore  restoreCommand  `cmd:"" help:"Add the people of a backup, from this machine or another. It needs root."`
	Unlock   unlockCommand   `cmd:"" help:"Lift the lock that failed attempts have set."`
	Door     doorCommand     `cmd:"" help:"Open, hold, lock down or release a door, or see what governs it."`
	Fleet    fleetCommand    `cmd:"" help:"Take this door out of its fleet."`
	Status   statusCommand   `cmd:"" help:"Show the daemon's state, and what is wrong with its files."`
	Doctor   doctorCommand   `cmd:"" help:"Check the daemon, its files and the cameras, and say how to mend what is wrong."`
	Web      webCommand      `cmd:"" help:"Print a link that signs a browser in to the web page."`
	Token    tokenCommand    `cmd:"" help:"Let a program make some calls without being an administrator."`
	Watch    watchCommand    `cmd:"" help:"Print prompts, verdicts and changes as they happen."`
}

// The exit statuses, with cli.ExitUsage.
const (
	exitDenied      = 1
	exitUnavailable = 3
)

// An exit ends the program with a status, after all has been said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	var line commandLine
	command := cli.Parse(&line, "mien", "Verifies faces from live video.\n\n"+
		"Exit status: 0 granted or done, 1 denied or refused, 2 wrong usage or a bad file, 3 unavailable.",
		kong.Vars{"socket": api.DefaultSocket})
	out := newConsole(line.JSON)
	client := api.NewClient(line.Socket)
	client.OnPrompt = out.prompt
	command.BindTo(context.Background(), (*context.Context)(nil))
	err := command.Run(client, out)
	if status, said := errors.AsType[exit](err); said {
		os.Exit(int(status))
	} else if err != nil {
		os.Exit(out.fail(err))
	}
}

func exitStatus(failure *api.Error) int {
	switch {
	case failure.Status == http.StatusBadRequest || failure.Status == http.StatusRequestEntityTooLarge:
		return cli.ExitUsage
	case failure.Status < http.StatusInternalServerError:
		return exitDenied
	}
	return exitUnavailable
}
