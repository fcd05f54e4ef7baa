package systemd

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/coreos/go-systemd/v22/journal"
)

// LogToJournal makes each attribute of the log a field, such as MIEN_PERSON, if
// standard error leads to the journal.
func LogToJournal() {
	if connected, _ := journal.StderrIsJournalStream(); connected && journal.Enabled() {
		slog.SetDefault(slog.New(journalHandler{}))
	}
}

type journalHandler struct{ attrs []slog.Attr }

func (journalHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo
}

func (h journalHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return journalHandler{slices.Concat(h.attrs, attrs)}
}

func (h journalHandler) WithGroup(string) slog.Handler { return h }

var priorities = map[slog.Level]journal.Priority{slog.LevelInfo: journal.PriInfo, slog.LevelWarn: journal.PriWarning, slog.LevelError: journal.PriErr}

func (h journalHandler) Handle(_ context.Context, record slog.Record) error {
	message, fields := record.Message, map[string]string{"SYSLOG_IDENTIFIER": "miend"}
	record.AddAttrs(h.attrs...)
	for attr := range record.Attrs {
		fields["MIEN_"+strings.ToUpper(attr.Key)] = attr.Value.String()
		message += " " + attr.Key + "=" + strconv.Quote(attr.Value.String())
	}
	return journal.Send(message, priorities[record.Level], fields)
}
