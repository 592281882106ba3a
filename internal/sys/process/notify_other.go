//go:build !unix

package process

import "os"

func notify(chan<- os.Signal) {}
