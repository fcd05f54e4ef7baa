package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// peer runs a baseline, and decodes what it prints into result, unless that is nil.
func (b *Bench) peer(result any, script string, args ...any) error {
	command := exec.Command(b.Python, filepath.Join(b.Peers, script))
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err == nil && result != nil {
		err = json.Unmarshal(output, result)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", script, err)
	}
	return nil
}
