package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/reports"
)

func (c *cause) kinds() (kinds []string) {
	for _, s := range c.sightings {
		kinds = append(kinds, mapSlice(s.Objects, func(o reports.Object) string { return plural(o.Kind) })...)
	}
	return unique(kinds)
}

// madeOn is the version on which all its objects were made, if there is one, and whether others of their kinds were spared.
func (c *cause) madeOn() (version string, only bool) {
	if c.some(func(s sighting) bool { return s.MadeOn != c.MadeOn }) || c.MadeOn == "" {
		return "", false
	}
	return c.MadeOn, c.some(func(s sighting) bool { return s.Spared > 0 })
}

// only reports whether its rule fired only in runs that have some trait, though one without went all the way.
func (c *cause) only(trait func(*leg) bool) bool {
	others := c.move.legs(func(l *leg) bool { return !trait(l) })
	fired := func(l *leg) bool {
		return slices.ContainsFunc(l.findings, func(i int) bool { return l.result.Findings[i].Rule == c.Rule })
	}
	return !slices.ContainsFunc(others, fired) &&
		slices.ContainsFunc(others, func(l *leg) bool { return l.Moves && l.Finished && l.Conclusive })
}

// setting gives "on kind" or "with several control planes", if it was seen only so.
func (c *cause) setting(name func(backend string) string) string {
	var on, with string
	if backend := c.sightings[0].leg.Backend; c.only(func(l *leg) bool { return l.Backend == backend }) {
		on = "on " + name(backend)
	}
	if c.only(func(l *leg) bool { return members(l.result.Steps) > 1 }) {
		with = "with several control planes"
	}
	return phrase.Join(" ", on, with)
}

// What says in a few words what happens.
func (c *cause) What() string {
	return Line(cmp.Or(c.sightings[0].title, ruleNamed()[c.Rule].Headline, c.Rule))
}

// Headline adds to what, as in "pods are restarted (StatefulSets made on 1.34.3)". A publisher's title stands alone.
func (c *cause) Headline() string {
	subjects := strings.Join(firstOf(c.kinds(), 2), ", ")
	if version, only := c.madeOn(); only {
		subjects += " made on " + version
	}
	setting := c.setting(func(backend string) string { return backend })
	subjects = phrase.Join("; ", subjects, phrase.Optional("release ", c.Release), phrase.Optional("seen only ", setting))
	if !c.some(func(s sighting) bool { return s.leg.whole || len(s.leg.Versions) < 3 }) {
		subjects = phrase.Join("; ", subjects, "up or back, since the run's result is missing")
	}
	if c.sightings[0].title != "" || subjects == "" {
		return c.What()
	}
	return Line(fmt.Sprintf("%s (%s)", c.What(), subjects))
}

// Meaning explains its rule.
func (c *cause) Meaning() string { return ruleNamed()[c.Rule].Summary }

// Who says which clusters it concerns, as far as the runs show.
func (c *cause) Who() string {
	kinds := series(c.kinds(), "or")
	version, only := c.madeOn()
	var who string
	switch {
	case c.Release != "":
		who = fmt.Sprintf("Clusters with the release %s.", c.Release)
	case kinds == "":
		who = "Possibly any cluster, since it names no object."
	case c.some(func(s sighting) bool { return s.Origin == reports.FromKubernetes }):
		who = "Any cluster, since it concerns objects that Kubernetes makes for itself."
	case c.Origin == "":
		who = fmt.Sprintf("It concerns %s.", series(c.kinds(), "and"))
	case only:
		who = fmt.Sprintf("Clusters with %s that were made on %s. In the runs, those made on another version were not affected.",
			kinds, version)
	default:
		who = fmt.Sprintf("Clusters with %s that you or an add-on made.", kinds)
		if version != "" {
			who += fmt.Sprintf(" Those seen were made on %s.", version)
		}
	}
	if setting := c.setting(explained); setting != "" {
		who += fmt.Sprintf(" It was seen only %s.", setting)
	}
	if !c.some(func(s sighting) bool { return s.leg.Moves }) && c.Rule != noWayBack.Name {
		who += " Kubernetes did not move in the runs that showed it."
	}
	if !c.some(func(s sighting) bool { return s.Step >= s.leg.firstMove }) {
		who += " It arose before Kubernetes moved."
	}
	return Line(who)
}

// observation is one thing that was seen, in the first run that showed it.
type observation struct {
	Message, Output string
	Objects         []string
}

// Observations has each message once.
func (c *cause) Observations() []observation {
	message := func(s sighting) string { return stepClause.ReplaceAllString(s.Message, "") }
	return mapSlice(groupBy(c.sightings, message), func(same []sighting) observation {
		return observation{message(same[0]), same[0].Output, firstOf(mapSlice(objectNames(same[0].Objects), truncated), summaryObjects)}
	})
}

// Quoted has the first of a tool's own words that come without objects, since they are then all that tells what is wrong.
func (c *cause) Quoted() []observation {
	quoted := slices.DeleteFunc(c.Observations(), func(o observation) bool { return o.Output == "" || len(o.Objects) > 0 })
	return quoted[:min(len(quoted), 1)]
}

// anchorLink is a name, and where it leads from the top of the site. That may be nowhere.
type anchorLink struct{ Label, Link string }

// Runs leads to the finding in each run that showed it.
func (c *cause) Runs() []anchorLink {
	return mapSlice(groupBy(c.sightings, func(s sighting) *leg { return s.leg }), func(same []sighting) anchorLink {
		if page := same[0].leg.Link(); page != "" {
			return anchorLink{same[0].leg.Label(), page + "#" + same[0].anchor}
		}
		return anchorLink{Label: same[0].leg.Label()}
	})
}

// FreshRoles leads to the file that the remedy names, if it does.
func (c *cause) FreshRoles() string {
	if first := c.sightings[0].leg; first.result.FreshRoles != "" && strings.Contains(c.Remedy, reports.FreshRolesFile) {
		return link(first.Cell, reports.FreshRolesFile)
	}
	return ""
}
