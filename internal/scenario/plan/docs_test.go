package plan

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestExamplesInTheManualPlan(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		text := regexp.MustCompile(`(?m)^(apiVersion|kind|name): .*\n`).ReplaceAllString(example[1], "")
		for key, value := range map[string]string{"cluster:": " {version: 1.33.4}\n", "steps:": " []\n"} {
			if !strings.Contains(text, key) {
				text += key + value
			}
		}
		if p := buildText(t, text, offline); !p.WithinSkew {
			t.Errorf("this leaves the skew policy:\n%s", example[1])
		}
	}
}
