//go:build !linux

package sysmem

import "math"

func addressRoomMB() int { return math.MaxInt32 }
