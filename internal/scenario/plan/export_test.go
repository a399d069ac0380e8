package plan

// Offline lets a test outside the package add what this one cannot import.
var Offline = &offline
