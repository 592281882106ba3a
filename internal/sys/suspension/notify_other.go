//go:build !unix

package suspension

import "os"

func notify(chan<- os.Signal) {}
