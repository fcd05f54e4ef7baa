package config

// Retention says after how many days things are deleted. With 0 they are kept.
type Retention struct {
	// LogDays counts from an event, and ExpiredDays from a record's expiry.
	LogDays     int `toml:"log_days"`
	ExpiredDays int `toml:"expired_days"`
}

func (check *checker) retention(r Retention) {
	const century = 36_500
	for key, days := range map[string]int{"log_days": r.LogDays, "expired_days": r.ExpiredDays} {
		check.require(days >= 0 && days <= century, "retention."+key, "%d is not between 0 and %d", days, century)
	}
}
