package engine

import (
	"context"
	"encoding/json"
	"fmt"
)

// Info describes the machine on which an engine runs containers. On macOS that is a virtual one.
type Info struct {
	Version string
	// Cgroups is "1" or "2".
	Cgroups  string
	Rootless bool
	// DataDir holds images and volumes.
	DataDir string
	Memory  int64
}

// infoFormats make both engines print an Info.
var infoFormats = map[Engine]string{
	Docker: `{"Version": {{json .ServerVersion}}, "Cgroups": {{json .CgroupVersion}}, "DataDir": {{json .DockerRootDir}}, "Memory": {{.MemTotal}},` +
		` "Rootless": {{$is := false}}{{range .SecurityOptions}}{{if eq . "name=rootless"}}{{$is = true}}{{end}}{{end}}{{$is}}}`,
	Podman: `{"Version": {{json .Version.Version}}, "Cgroups": {{json (slice .Host.CgroupsVersion 1)}}, "DataDir": {{json .Store.GraphRoot}},` +
		` "Memory": {{.Host.MemTotal}}, "Rootless": {{.Host.Security.Rootless}}}`,
}

// Info asks the engine about itself.
func (e Engine) Info(ctx context.Context) (Info, error) {
	var info Info
	out, err := e.Run(ctx, "info", "--format", infoFormats[e])
	if err != nil {
		return info, err
	}
	if err := json.Unmarshal(out, &info); err != nil {
		return info, fmt.Errorf("read what %s says of itself: %w", e, err)
	}
	return info, nil
}
