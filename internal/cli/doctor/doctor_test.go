package doctor

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
)

func healthy() Host {
	roomy := Folder{Path: "/roomy", Free: 50 * gibibyte}
	return Host{
		OS: "linux", Cache: roomy, Temp: roomy, EngineDir: roomy, Sources: []string{"official", "conda"}, UserNamespaces: true,
		Engine: engine.Docker, Info: engine.Info{Version: "26.1.5+dfsg1", Cgroups: "2", Memory: 8 * gibibyte},
		InotifyInstances: 512, InotifyWatches: 524288, KernelModules: true, CanRaiseLimits: true,
	}
}

func TestEachLackGivesOneRemedy(t *testing.T) {
	for name, test := range map[string]struct {
		spoil  func(*Host)
		state  State
		remedy string
	}{
		"nothing":    {func(*Host) {}, OK, ""},
		"old Docker": {func(h *Host) { h.Info.Version = "20.10.24" }, OK, ""},
		"no engine":  {func(h *Host) { h.NoEngine = errors.New("none answers") }, Problem, "docker ps"},
		"macOS": {
			func(h *Host) { h.OS, h.InotifyWatches, h.EngineDir.Problem = "darwin", 0, os.ErrNotExist }, Problem, "--backend kind",
		},
		"no namespaces":   {func(h *Host) { h.UserNamespaces = false }, Warning, "user namespaces"},
		"cgroup v1":       {func(h *Host) { h.Info.Cgroups = "1" }, Warning, "unified_cgroup_hierarchy"},
		"rootless on v1":  {func(h *Host) { h.Info.Cgroups, h.Info.Rootless = "1", true }, Problem, "unified_cgroup_hierarchy"},
		"little inotify":  {func(h *Host) { h.InotifyInstances = 128 }, Warning, "max_user_instances=512"},
		"little memory":   {func(h *Host) { h.Info.Memory = 2 * gibibyte }, Warning, "6 GiB"},
		"little disk":     {func(h *Host) { h.EngineDir.Free = 4 * gibibyte }, Warning, "docker system prune"},
		"full disk":       {func(h *Host) { h.Cache.Free = 1000 }, Problem, "SWITCHBACK_CACHE"},
		"read-only":       {func(h *Host) { h.Temp.Problem = os.ErrPermission }, Problem, "TMPDIR"},
		"no source":       {func(h *Host) { h.Sources = []string{"conda"} }, Warning, "install micromamba"},
		"no modules":      {func(h *Host) { h.Engine, h.KernelModules = engine.Podman, false }, Problem, "mkdir /lib/modules"},
		"no capability":   {func(h *Host) { h.Info.Version, h.CanRaiseLimits = "20.10.24", false }, Problem, "a later Docker"},
		"no image at all": {func(h *Host) { h.Offline, h.NoAssembly = true, errors.New("run as root") }, Warning, "run as root"},
	} {
		host := healthy()
		test.spoil(&host)
		all := slices.Concat(host.Common(), host.processes(), host.containers())
		if CanRun(all) == (test.state == Problem) {
			t.Errorf("%s: CanRun is %t", name, CanRun(all))
		}
		lacks := slices.DeleteFunc(all, func(check Check) bool { return check.State == OK })
		if test.state == OK && len(lacks) == 0 {
			continue
		}
		if len(lacks) != 1 || lacks[0].State != test.state || !strings.Contains(lacks[0].Remedy, test.remedy) {
			t.Errorf("%s: got %+v, want one %s with %q", name, lacks, test.state, test.remedy)
		}
	}
}

func TestAFolderYetToBeMadeIsJudgedByItsParent(t *testing.T) {
	dir := t.TempDir()
	if folder := writable(filepath.Join(dir, "a", "b")); folder.Problem != nil || folder.Free == 0 {
		t.Errorf("got %+v", folder)
	}
	if folder := writable(filepath.Join(os.DevNull, "cache")); folder.Problem == nil {
		t.Errorf("got %+v for a folder under a file", folder)
	}
}
