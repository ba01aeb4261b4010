package solve_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"time"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance/formats"
	"github.com/vmpack/vmpack/solve"
)

func Example() {
	in, err := formats.Load("../instances/small.json")
	if err != nil {
		log.Fatal(err)
	}
	result, err := solve.Run(context.Background(), in, auto.Algorithm, solve.Options{Time: time.Second, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	hostOf := maps.Collect(result.Placements())
	fmt.Println(len(hostOf), "VMs placed,", len(result.Unplaced), "left")
	// Output: 30 VMs placed, 0 left
}

func ExampleCheck() {
	in, err := formats.Load("../instances/small.json")
	if err != nil {
		log.Fatal(err)
	}
	allOnFirstHost := make([]int32, len(in.VMs))
	verdict, err := solve.Check(in, allOnFirstHost, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Faults.Err())
	// Output: host "legacy-1" is over its limit: it holds 152 cpu of a capacity of 16 (the first of 2 faults)
}
