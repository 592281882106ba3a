// Package process starts programs so that they do not outlive us, and hides what differs
// between systems in signals, pipes and wildcards.
package process
