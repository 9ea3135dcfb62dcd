package survey

import (
	"iter"
	"slices"
	"strings"
)

// words yields the parts of a name, each with the separator that follows it.
func words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name != "" {
			end := strings.IndexAny(name, "-._/") + 1
			if end == 0 {
				end = len(name)
			}
			if !yield(name[:end]) {
				return
			}
			name = name[end:]
		}
	}
}

func endsAWord(stem string) bool { return strings.TrimRight(stem, "-._/") != stem }

// hasStem reports whether a stem starts with the words of another. One that ends in
// no separator is a whole generateName, and starts no other.
func hasStem(stem, start string) bool {
	return start == "" || stem == start || endsAWord(start) && strings.HasPrefix(stem, start)
}

// looksGenerated reports whether a word looks like a hash, a counter or a date.
// A number of up to shortNumber digits does not.
func looksGenerated(word string, shortNumber int) bool {
	word = strings.TrimRight(word, "-._/")
	var digits, vowels, hex int
	letterAfterDigit := false
	for _, c := range []byte(word) {
		isDigit := '0' <= c && c <= '9'
		if c |= 'a' - 'A'; isDigit {
			digits++
		} else if strings.IndexByte("aeiouy", c) >= 0 {
			vowels++
		}
		if isDigit || 'a' <= c && c <= 'f' {
			hex++
		}
		letterAfterDigit = letterAfterDigit || !isDigit && digits > 0
	}
	if digits == len(word) {
		return digits > shortNumber
	}
	// Kubernetes leaves the vowels out of its random suffixes.
	return digits >= 3 || len(word) >= 5 && (vowels == 0 || letterAfterDigit && digits > 1) || len(word) >= 7 && hex == len(word)
}

func hasGeneratedWord(text string, shortNumber int) bool {
	for word := range words(text) {
		if looksGenerated(word, shortNumber) {
			return true
		}
	}
	return false
}

// stemOf returns the start of a name that the next pod of its producer is likely
// to have too.
func stemOf(name, generateName string) string {
	stem := ""
	if generateName != "" && strings.HasPrefix(name, generateName) {
		name = generateName
	} else {
		// Something makes the name unique, and the end is where that goes.
		name = name[:strings.LastIndexAny(name, "-.")+1]
	}
	for word := range words(name) {
		if looksGenerated(word, 0) {
			break
		}
		stem = name[:len(stem)+len(word)]
	}
	return stem
}

// identityKeys are the labels that name a producer, the most telling first. A
// key with a prefix of its own counts too, such as acme.example.com/pipeline.
var identityKeys = []string{
	"app.kubernetes.io/name", "app", "k8s-app", "application", "pipeline", "pipeline-name", "workflow", "workflow-name",
	"producer", "service", "tool", "app.kubernetes.io/component", "component", "app.kubernetes.io/part-of",
	"app.kubernetes.io/managed-by", "app.kubernetes.io/created-by", "managed-by", "created-by",
}

// identityRank returns a key's index among identityKeys, or -1.
func identityRank(key string) int {
	if i := slices.Index(identityKeys, key); i >= 0 {
		return i
	}
	return slices.Index(identityKeys, key[strings.LastIndexByte(key, '/')+1:])
}

// commonKeys are labels that many producers set, or that vary within one.
var commonKeys = []string{
	"team", "owner", "env", "environment", "stage", "tier", "version", "release", "chart", "heritage", "instance", "region", "zone", "cluster",
	"cost-center", "costcenter", "department", "project", "tenant", "user", "branch", "step", "shard", "attempt", "try", "retry", "status", "run",
}

// foreignPrefixes start the labels that meshes, agents and podsweep's own users add to any pod.
var foreignPrefixes = []string{
	"podsweep/", "security.istio.io/", "service.istio.io/", "sidecar.istio.io/", "topology.istio.io/", "istio.io/", "linkerd.io/",
	"topology.kubernetes.io/", "tags.datadoghq.com/", "admission.datadoghq.com/", "helm.sh/", "azure.workload.identity/",
}

// saysNothing reports whether a label is no sign of any one producer.
func saysNothing(key string) bool {
	return slices.Contains(commonKeys, key) || slices.Contains(commonKeys, strings.TrimPrefix(key, "app.kubernetes.io/")) ||
		slices.ContainsFunc(foreignPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}
