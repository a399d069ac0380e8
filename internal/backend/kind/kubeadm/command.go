package kubeadm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
)

// config is where kind writes a node's configuration.
const config = "--config=/kind/kubeadm.conf"

// hostChecks are the only preflight checks that may fail. They judge the host's kernel and
// size, which a node in a container can neither see whole nor change.
var hostChecks = []string{"SystemVerification", "Swap", "NumCPU", "Mem", "FileContent--proc-sys-net-bridge-bridge-nf-call-iptables"}

// Command is one run of kubeadm.
type Command struct {
	// Name is what people call it, such as "kubeadm upgrade apply".
	Name string
	// Line is the whole command line.
	Line []string
}

func command(verb string, args ...string) Command {
	name := "kubeadm " + verb
	return Command{name, append(strings.Fields(name), args...)}
}

func ignoreHostChecks() string { return "--ignore-preflight-errors=" + strings.Join(hostChecks, ",") }

// InitCredentials makes the keys that Init then uses, and an administrator's kubeconfig.
func InitCredentials() []Command {
	return []Command{command("init phase certs all", config), command("init phase kubeconfig all", config)}
}

// Init starts the first member.
func Init() Command { return command("init", config, "--skip-token-print", ignoreHostChecks()) }

// Join adds any other node.
func Join() Command { return command("join", config, ignoreHostChecks()) }

// UpgradeApply moves the cluster's configuration and a first member to a version, up or down.
// It never forces kubeadm, but does allow the pre-release that it was asked for.
func UpgradeApply(to version.Version) Command {
	c := command("upgrade apply", "v"+to.String(), "--yes", "--patches="+PatchDir, ignoreHostChecks())
	if strings.HasPrefix(to.Suffix, "-") {
		c.Line = append(c.Line, "--allow-experimental-upgrades")
	}
	return c
}

// UpgradeNode brings any other node in line with the cluster's configuration.
func UpgradeNode() Command { return command("upgrade node", "--patches="+PatchDir, ignoreHostChecks()) }

// UpgradeKubeletConfig is the part of UpgradeNode that concerns only the kubelet.
func UpgradeKubeletConfig() Command { return command("upgrade node phase kubelet-config") }

var (
	warning = regexp.MustCompile(`\[WARNING ([\w-]+)\]: *(.*)`)
	// failure finds where kubeadm's error begins.
	failure = regexp.MustCompile(`(?m)^(error\b|\[[\w/-]+\] FATAL|\[preflight\] Some fatal errors)`)
	// progress matches the lines that name a phase, and those of kubeadm's log.
	progress = regexp.MustCompile(`^(\[[\w/-]+\] |[IW]\d{4} )`)
	token    = regexp.MustCompile(`\b([a-z0-9]{6})\.[a-z0-9]{16}\b`)
)

// IgnoredChecks lists what the ignored preflight checks objected to in a run, as "Name: objection".
func IgnoredChecks(output []byte) []string {
	var objections []string
	for _, match := range warning.FindAllSubmatch(output, -1) {
		if name := string(match[1]); slices.Contains(hostChecks, name) {
			objections = append(objections, name+": "+string(match[2]))
		}
	}
	return objections
}

// Words returns the reason in a failed run's output, without the progress before it.
func Words(output []byte) string {
	text, _, _ := strings.Cut(string(Redact(output)), "To see the stack trace of this error")
	if start := failure.FindStringIndex(text); start != nil {
		return strings.TrimSpace(text[start[0]:])
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	first := len(lines) - 1
	for first > 0 && !progress.MatchString(lines[first]) && !progress.MatchString(lines[first-1]) {
		first--
	}
	return strings.Join(lines[first:], "\n")
}

// Redact hides the secret half of bootstrap tokens.
func Redact(output []byte) []byte {
	return token.ReplaceAll(output, []byte("$1.<redacted>"))
}
