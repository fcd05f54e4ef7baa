// Package e2e tests the programs in build/bin as their users run them. Build
// them first: make test does.
package e2e
