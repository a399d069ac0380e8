package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// TestGrid shows no more of a message than this.
const junitMessageLength = 140

type junitSuites struct {
	XMLName xml.Name     `xml:"testsuites"`
	Suites  []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	Time      string        `xml:"time,attr,omitempty"`
	Failure   *junitMessage `xml:"failure"`
	Error     *junitMessage `xml:"error"`
	Skipped   *junitMessage `xml:"skipped"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes one test suite for each result, with a case for the run as a whole and one for each rule.
//
// A case fails when the run was not as expected, or the rule gave an error that the scenario does not expect.
// A check that lacked evidence is an error, or is skipped if an error finding blocked it. Names hold minors,
// so that they stay the same from night to night; they hold patches only to tell two of the results apart.
func JUnit(w io.Writer, results ...*Result) error {
	return writeSuites(w, suitesOf(results))
}

func suitesOf(results []*Result) []junitSuite {
	runs := make([]Run, len(results))
	for i, result := range results {
		runs[i] = result.Run
	}
	var suites []junitSuite
	for i, name := range suiteNames(runs) {
		suites = append(suites, newSuite(name, results[i]))
	}
	return suites
}

// suiteNames are unique, since TestGrid shows two cases of one name as a flake.
func suiteNames(runs []Run) []string {
	name := func(r Run, versions []string) string {
		return fmt.Sprintf("%s %s [%s]", r.name(), strings.Join(versions, " to "), r.Backend)
	}
	uses := map[string]int{}
	for _, run := range runs {
		uses[name(run, minors(run.Versions))]++
	}
	names, repeats := make([]string, len(runs)), map[string]int{}
	for i, run := range runs {
		if names[i] = name(run, minors(run.Versions)); uses[names[i]] > 1 {
			names[i] = name(run, run.Versions)
		}
		if repeats[names[i]]++; repeats[names[i]] > 1 {
			names[i] += fmt.Sprintf(" #%d", repeats[names[i]])
		}
	}
	return names
}

func writeSuites(w io.Writer, suites []junitSuite) error {
	text, err := xml.MarshalIndent(junitSuites{Suites: suites}, "", "  ")
	if err != nil {
		return fmt.Errorf("encode JUnit: %w", err)
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

var minorPrefix = regexp.MustCompile(`^\d+\.\d+`)

func minors(versions []string) []string {
	short := slices.Clone(versions)
	for i, version := range versions {
		if minor := minorPrefix.FindString(version); minor != "" {
			short[i] = minor
		}
	}
	return short
}

func newSuite(name string, r *Result) junitSuite {
	suite := junitSuite{
		Name:      name,
		Time:      strconv.FormatFloat(r.Seconds, 'f', 3, 64),
		Timestamp: r.Started.UTC().Format(time.RFC3339),
		Properties: []junitProperty{
			{"versions", strings.Join(r.Versions, " ")},
			{"verdict", string(r.Verdict)},
			{"upstreamSupported", strconv.FormatBool(r.UpstreamSupported)},
			{"simulated", strings.Join(r.Simulated, ", ")},
			{"command", r.Command},
		},
	}
	whole := runCase(r)
	whole.Time = suite.Time
	suite.add(r.Scenario, whole)
	for _, check := range r.Checks {
		suite.add(r.Scenario, checkCase(check, r.Findings))
	}
	return suite
}

// add puts the suite's name before the case's, because TestGrid ignores classes.
func (s *junitSuite) add(class string, c junitCase) {
	c.Name, c.Classname = s.Name+": "+c.Name, class
	s.Cases, s.Tests = append(s.Cases, c), s.Tests+1
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

func runCase(r *Result) junitCase {
	c := junitCase{Name: "runs as expected", Output: "verdict: " + string(r.Verdict)}
	switch {
	case r.Interrupted:
		c.Error = newMessage("the run was interrupted")
	case !r.AsExpected && len(r.Unexpected) > 0:
		c.Failure = newMessage(r.Unexpected...)
	case !r.AsExpected:
		c.Failure = newMessage("the findings are not the expected ones")
	case r.Failure != "":
		c.Error = newMessage("the environment failed: " + r.Failure)
	case !r.Conclusive:
		c.Error = newMessage("inconclusive: a check lacked evidence")
	}
	return c
}

func checkCase(check Check, findings []Finding) junitCase {
	var unexpected []string
	output := []string{fmt.Sprintf("examined %d %s", check.Examined, check.Unit)}
	for _, finding := range findings {
		switch {
		case finding.Rule != check.Rule:
		case finding.Severity == Error && !finding.Expected:
			unexpected = append(unexpected, findingLines(finding)...)
		default:
			output = append(output, findingLines(finding)...)
		}
	}
	c := junitCase{Name: check.Rule, Output: strings.Join(output, "\n")}
	missing := strings.Join(check.Missing, "; ")
	switch {
	case len(unexpected) > 0:
		c.Failure = newMessage(unexpected...)
	case check.Status == Blocked:
		c.Skipped = newMessage("blocked by an error finding: " + missing)
	case check.Status != Checked:
		c.Error = newMessage("not checked: " + missing)
	}
	return c
}

func findingLines(f Finding) []string {
	lines := []string{fmt.Sprintf("%s at step %d: %s", f.Severity, f.Step, f.Message)}
	for _, object := range f.Objects {
		lines = append(lines, strings.TrimSpace(object.String()+" "+object.Detail))
	}
	if f.Output != "" {
		lines = append(lines, f.Output)
	}
	return append(lines, "remedy: "+f.Remedy)
}

// newMessage takes its headline from the first of the lines.
func newMessage(lines ...string) *junitMessage {
	headline := []rune(lines[0])
	if len(headline) > junitMessageLength {
		headline = append(headline[:junitMessageLength-1], '…')
	}
	return &junitMessage{Message: string(headline), Text: strings.Join(lines, "\n")}
}

// MatrixJUnit is JUnit for the results of a matrix, with one more suite that has a case for each cell.
// Such a case fails on a regression, and is an error if the cell holds no answer. A shard lists only its own cells.
func MatrixJUnit(w io.Writer, m *Matrix, results []*Result) error {
	cells := m.OwnCells()
	runs := make([]Run, len(cells))
	for i, cell := range cells {
		runs[i] = Run{Scenario: cell.Scenario, Variant: cell.Variant, Backend: cell.Backend, Versions: []string{cell.From, cell.To}}
	}
	suite := junitSuite{Name: "matrix", Time: "0", Timestamp: m.Started.UTC().Format(time.RFC3339)}
	for i, name := range suiteNames(runs) {
		c := junitCase{Name: name, Output: "verdict: " + string(cells[i].Verdict)}
		if change := cells[i].Change; change != nil && change.Regression {
			lines := []string{fmt.Sprintf("regression: %s, and was %s", cells[i].Verdict, change.Was)}
			for _, f := range change.New {
				lines = append(lines, fmt.Sprintf("new %s %s at step %d: %s", f.Severity, f.Rule, f.Step, f.Message))
			}
			c.Failure = newMessage(lines...)
		} else if !cells[i].Conclusive {
			c.Error = newMessage(cmp.Or(cells[i].Reason, "inconclusive"))
		}
		suite.add("matrix", c)
	}
	return writeSuites(w, append([]junitSuite{suite}, suitesOf(results)...))
}
