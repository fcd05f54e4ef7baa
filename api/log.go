package api

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
)

// MaxLogPage is the most events in one page of the log.
const MaxLogPage = 1000

// A LogQuery picks events. What is empty picks all.
type LogQuery struct {
	// Since is as ParseStart takes it, and Until as ParseExpiry does, so both include a whole day.
	Since, Until string
	Door, Person string
	// Result picks the verdicts with that result.
	Result Result
	// Before is the Next of the page before.
	Before string
	// Limit is 100 unless it is set.
	Limit int
}

// A LogPage has the newest events first.
type LogPage struct {
	Events []Event `json:"events"`
	// Next is set if there are older ones.
	Next string `json:"next,omitempty"`
}

// Log returns one page of the log.
func (c *Client) Log(ctx context.Context, q LogQuery) (LogPage, error) {
	query := url.Values{
		"since": {q.Since}, "until": {q.Until}, "door": {q.Door}, "person": {q.Person}, "result": {string(q.Result)},
		"before": {q.Before}, "limit": {strconv.Itoa(q.Limit)},
	}
	return call[LogPage](ctx, c, http.MethodGet, "log?"+query.Encode(), body{})
}
