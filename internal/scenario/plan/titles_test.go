package plan_test

import (
	"github.com/switchback-k8s/switchback/internal/run/steps"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

func init() { plan.Offline.Title = steps.Title }
