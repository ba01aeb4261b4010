package indexheap

import (
	"math/rand/v2"
	"testing"
)

func TestFirstIsTheLeastOfAMap(t *testing.T) {
	const items = 40
	random, a, keys := rand.New(rand.NewPCG(1, 1)), New(NewPlaces(items)), map[int32]float64{}
	for range 5000 {
		if item := random.Int32N(items); random.IntN(3) == 0 {
			a.Remove(item)
			delete(keys, item)
		} else {
			keys[item] = float64(random.IntN(20))
			a.Set(item, keys[item])
		}
		first, least, ok := a.First()
		if ok != (len(keys) > 0) || ok && keys[first] != least {
			t.Fatalf("first is %d at %g (%t) of %v", first, least, ok, keys)
		}
		for item, key := range keys {
			if key < least || key == least && item < first {
				t.Fatalf("first is %d of %v", first, keys)
			}
		}
	}
}
