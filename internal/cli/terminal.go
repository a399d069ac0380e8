package cli

import (
	"os"

	"golang.org/x/term"

	"github.com/switchback-k8s/switchback/internal/report/progress"
	"github.com/switchback-k8s/switchback/internal/report/render"
)

// maxTextWidth is where paragraphs wrap on a terminal that is wider still.
const maxTextWidth = 120

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func sizeOf(file *os.File) (columns, rows int) {
	columns, rows, err := term.GetSize(int(file.Fd()))
	if err != nil || columns == 0 {
		return 80, 24
	}
	return columns, rows
}

func styleOf(file *os.File) render.Style {
	if !isTerminal(file) {
		return render.Style{}
	}
	columns, _ := sizeOf(file)
	return render.Style{Colour: os.Getenv("NO_COLOR") == "", Width: min(columns, maxTextWidth)}
}

// displayOn gives plain lines in CI too, where a job may have a terminal that only records.
func displayOn(file *os.File) *progress.Display {
	if !isTerminal(file) || os.Getenv("CI") != "" {
		return progress.Plain(file)
	}
	return progress.Live(file, func() (int, int) { return sizeOf(file) })
}
