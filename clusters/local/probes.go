package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
)

const probeTimeout = 10 * time.Second

// probe says where a component serves its health and its version.
type probe struct {
	health, versionPath string
	version             *regexp.Regexp
}

var (
	buildInfo = regexp.MustCompile(`(?m)^kubernetes_build_info\{.*git_version="v?([^"]+)"`)
	probes    = map[clusters.Component]probe{
		clusters.Etcd:              {"/health", "/version", regexp.MustCompile(`"etcdserver":\s*"([^"]+)"`)},
		clusters.APIServer:         {"/readyz", "/version", regexp.MustCompile(`"gitVersion":\s*"v?([^"]+)"`)},
		clusters.ControllerManager: {"/healthz", "/metrics", buildInfo},
		clusters.Scheduler:         {"/healthz", "/metrics", buildInfo},
	}
	failedCheck = regexp.MustCompile(`(?m)^\[-\](\S+)`)
)

func (c *cluster) ready(ctx context.Context, place clusters.Place) error {
	_, err := c.get(ctx, place, probes[place.Component].health)
	return err
}

func (c *cluster) Running(ctx context.Context) ([]clusters.Process, error) {
	var processes []clusters.Process
	for _, ch := range c.allChildren() {
		process, probe := clusters.Process{Place: ch.Place}, probes[ch.Component]
		if answer, err := c.get(ctx, ch.Place, probe.versionPath); err != nil {
			process.Problem = err.Error()
		} else if found := probe.version.FindStringSubmatch(answer); found != nil {
			process.Version = found[1]
		} else {
			process.Problem = probe.versionPath + " names no version"
		}
		processes = append(processes, process)
	}
	if c.nodes != nil {
		processes = append(processes, c.nodes.Kubelets()...)
	}
	return processes, ctx.Err()
}

func (c *cluster) get(ctx context.Context, place clusters.Place, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.addresses.url(place)+path, nil)
	if err != nil {
		return "", err
	}
	client := c.prober
	if place.Component == clusters.Etcd {
		client = c.etcdProber
	}
	response, err := client.Do(request)
	if err != nil {
		return "", fmt.Errorf("%s did not answer: %w", path, errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode == http.StatusOK {
		return string(body), err
	}
	var failed []string
	for _, found := range failedCheck.FindAllSubmatch(body, -1) {
		failed = append(failed, string(found[1]))
	}
	if len(failed) == 0 {
		return string(body), fmt.Errorf("%s answered %s", path, response.Status)
	}
	return "", fmt.Errorf("%s fails %s", path, strings.Join(failed, ", "))
}

func (c *cluster) Audit(context.Context) ([]byte, error) {
	var lines []byte
	for _, member := range c.members() {
		added, err := readFrom(c.file(at(clusters.APIServer, member), "audit"), c.auditRead[member])
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("read the audit log of member %d: %w", member, err)
		}
		whole := added[:strings.LastIndexByte(added, '\n')+1]
		c.auditRead[member] += int64(len(whole))
		lines = append(lines, whole...)
	}
	return lines, nil
}

func readFrom(path string, offset int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() < offset {
		return "", cmp.Or(err, errors.New("it was rotated or cut short"))
	}
	rest, err := io.ReadAll(io.NewSectionReader(file, offset, math.MaxInt64-offset))
	return string(rest), err
}
