// Package files writes files atomically, and keeps private working folders.
package files
