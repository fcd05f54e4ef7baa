package door

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"mien/api"
	"mien/config"
	"mien/internal/support/files"
)

// The client neither repeats a request nor follows it elsewhere: either could open a door twice.
var hookClient = http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type webhook struct {
	*config.Webhook
	report func(error)
}

func (hook webhook) deliver(ctx context.Context, grant api.Event) error {
	err := hook.post(ctx, grant)
	if !errors.Is(context.Cause(ctx), errLockdown) { // which is no fault of the hook
		hook.report(err)
	}
	return err
}

func (hook webhook) post(ctx context.Context, grant api.Event) error {
	secret, err := files.ReadSecret(hook.SecretFile)
	if err != nil {
		return err
	}
	body, err := json.Marshal(grant)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return errors.Unwrap(err) // here and below without the URL, which may be a secret
	}
	signature := hmac.New(sha256.New, []byte(secret))
	signature.Write(body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Mien-Signature", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
	response, err := hookClient.Do(request)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("it answers with status %d", response.StatusCode)
	}
	return nil
}
