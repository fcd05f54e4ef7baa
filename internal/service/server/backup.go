package server

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"mien/api"
)

func (x *exchange) backup() (any, error) {
	return nil, x.People.Backup(x.caller.String(), func(line api.BackupLine) error { return x.stream(line) })
}

func (x *exchange) restore() (any, error) {
	const maxLine = 4 << 20
	lines := bufio.NewScanner(x.r.Body)
	lines.Buffer(nil, maxLine)
	removed := x.r.URL.Query()["removed"]
	for i := range removed {
		if err := clean(&removed[i]); err != nil {
			return nil, err
		}
	}
	return x.People.Restore(x.r.Context(), x.caller.String(), removed, func(line *api.BackupLine) error {
		_ = http.NewResponseController(x.w).SetReadDeadline(time.Now().Add(patience))
		if !lines.Scan() {
			return cmp.Or(lines.Err(), io.EOF)
		}
		return json.Unmarshal(lines.Bytes(), line)
	})
}
