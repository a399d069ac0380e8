// Package reaper is the parent of one command, and kills all of that command's descendants when it ends or its owner does.
//
// It is the importing program, started again with Path in its environment. As a child subreaper it inherits whatever the
// command orphans, in any process group or session. Go initializes a package as soon as its imports are, so this one has
// almost none: it then takes over before the rest of the program has spent time or memory.
package reaper

// The variables that describe the command. They are not arguments, so that ps and pgrep show the command once.
const (
	// Path is the program.
	Path = "SWITCHBACK_REAPER_PATH"
	// Arg is followed by a number, for each argument from the program's name on.
	Arg = "SWITCHBACK_REAPER_ARG_"
	// Env is followed by a number, for each NAME=value of the command's environment.
	Env = "SWITCHBACK_REAPER_ENV_"
)

// The two pipes between a reaper and its owner.
const (
	// Orders gives one byte once the owner holds the command's process. Its end, which the owner's brings too, kills the command.
	Orders = 3 + iota
	// Reports takes two numbers, one to a line: the command's process id or a negated errno, and in the end its wait status.
	Reports
)
