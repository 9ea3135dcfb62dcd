package lookup

import (
	"encoding/binary"
	"testing"
)

func TestTheCacheKeepsTheLatestAnswersAndNoMore(t *testing.T) {
	var cache answerCache
	key := func(i int) (d digest) {
		binary.BigEndian.PutUint64(d[:], uint64(i))
		return d
	}
	for i := range 5 * maxAnswers {
		cache.forgetOldest()
		cache.store(key(i), gone, false)
		if _, found := cache.find(key(max(i-maxAnswers, 0)), true); !found || len(cache.recent)+len(cache.older) > 2*maxAnswers {
			t.Fatalf("after %d answers it holds %d and %d; found: %t", i, len(cache.recent), len(cache.older), found)
		}
	}
	cache.store(key(0), present, false)
	if _, found := cache.find(key(0), true); found {
		t.Error("an owner's metadata answered a question about its state")
	}
}
