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

// againstBaseline compares some CPU time with what the face baseline spends on so many frames of the clip.
func (b *Bench) againstBaseline(spent float64, frames int) (string, error) {
	if b.Peers == "" {
		return "", nil
	}
	if b.baselineMS == 0 {
		if err := b.peer(&b.baselineMS, "modern_baseline.py", "time", b.Clip); err != nil {
			return "", err
		}
	}
	baseline := b.baselineMS * float64(frames)
	return fmt.Sprintf("%.2fx the baseline's %s", spent/baseline, ms(baseline)), nil
}
