package server

func (x *exchange) leaveFleet() (any, error) { return struct{}{}, x.Fleet.Leave(x.caller.String()) }
