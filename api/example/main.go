// Example verifies a person at the daemon's camera, and shows them its prompts.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"mien/api"
)

func main() {
	socket := flag.String("socket", api.DefaultSocket, "the daemon's socket")
	liveness := flag.String("liveness", "challenge", "challenge or passive")
	flag.Parse()

	client := api.NewClient(*socket)
	client.OnPrompt = func(p api.Prompt) { fmt.Println(p.Text) }
	verdict, err := client.Verify(context.Background(), api.AttemptRequest{Name: flag.Arg(0), Liveness: api.Liveness(*liveness)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Result, verdict.Person, verdict.Reason)
	if verdict.Result != api.Granted {
		os.Exit(1)
	}
}
