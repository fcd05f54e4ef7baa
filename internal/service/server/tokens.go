package server

import "mien/api"

func (x *exchange) tokens() (any, error) { return x.Site.Tokens(), nil }

func (x *exchange) addToken() (any, error) {
	var request api.Token
	if err := x.readNamed(&request, &request.Name); err != nil {
		return nil, err
	}
	return x.Site.AddToken(request.Name, request.Rights, x.caller.String())
}

func (x *exchange) revokeToken() (any, error) {
	name := x.r.PathValue("name")
	if err := clean(&name); err != nil {
		return nil, err
	}
	return x.Site.RevokeToken(name, x.caller.String())
}
