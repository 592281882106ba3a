// Package child keeps the programs that we start from outliving us.
package child
