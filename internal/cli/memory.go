package cli

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. The collector counts it, which keeps a small heap from being collected all the time.
var ballast []byte //nolint:unused // Holding it is its use.

// limitGarbage lets the heap grow by a fifth between collections. By default it would double, which is a gigabyte with 100,000 objects.
func limitGarbage() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 160<<20)
		debug.SetGCPercent(20)
	}
}
