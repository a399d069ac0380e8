package yamlfile

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

var scalarWords = strings.Fields(`y Y yes Yes YES yEs n N no No NO on On ON off Off OFF true True TRUE tRUE false False ~ null Null NULL nil
	.inf -.inf +.Inf .nan .NaN inf NaN Infinity 1.30 1.50 1.10 2.0 -0.0 1e3 1E+3 1e18 1.2345678901234567e18 1e19 1e21 1e-7 1e999 5. .5 -.5
	0644 0o644 08 09.5 0x1F 0b101 -0b101 0x1p4 1_000 1:30 190:20:30 100m 1.2.3 10.0.0.1 = 2024-01-31 2024-1-2 2024-01-31T10:00:00Z
	2024-01-31t10:00:00.10+01:00 9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775809 18446744073709551615
	18446744073709551616 0xFFFFFFFFFFFFFFFF aGk= /w==`)

// unlikelyKey matches a tag, and what kubectl would spell as an infinity or NaN.
var unlikelyKey = regexp.MustCompile(`(?i)^!!|\.inf|\.nan|e\+?[\d_]{2}`)

// randomScalar is a word that YAML has a rule for, or a jumble of what numbers are made of, with or without quotes and a tag.
func randomScalar(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	text := pick(scalarWords...)
	if random.IntN(2) == 0 {
		text = pick("", "", "", "-", "+") + pick("0", "1", "7", "9", ".", "0x", "0o", "0b")
		for range random.IntN(6) {
			text += pick("0", "0", "1", "1", "5", "8", ".", "_", "e", "E", "e-", "e+", "F")
		}
	}
	if random.IntN(8) == 0 {
		text = fmt.Sprintf(pick(`"%s"`, `'%s'`), text)
	}
	if random.IntN(8) == 0 {
		text = pick("!!str ", "!!int ", "!!float ", "!!bool ", "!!null ", "!!binary ", "!!timestamp ") + text
	}
	return text
}

func TestValuesAndKeysAreReadAsKubectlReadsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 30))
	compared := 0
	for range 20_000 {
		scalar := randomScalar(random)
		forms := []string{"v: %s", "v: [%s]", "v: &a %s\nw: *a", "v: &a {w: %s}\nx: {<<: *a}", `{"v": [%s]}`}
		if !unlikelyKey.MatchString(scalar) {
			forms = append(forms, "%s: v")
		}
		text := fmt.Sprintf(forms[random.IntN(len(forms))], scalar)
		sent, err := yaml.YAMLToJSON([]byte(text))
		var want any
		if err != nil || kubejson.Unmarshal(sent, &want) != nil {
			continue
		}
		compared++
		if diff := cmp.Diff([]any{want}, values(t, text)); diff != "" {
			t.Fatalf("%s\n(-kubectl +ours):\n%s", text, diff)
		}
	}
	if compared < 15_000 {
		t.Errorf("kubectl took only %d documents", compared)
	}
}
