// Package solve runs a placement algorithm on an instance and returns a verified result.
//
// To place VMs, load an instance with package formats, pick an algorithm from package algorithms,
// and call [Run]. The [Result] holds the assignment and its figures, and writes itself as JSON.
//
// This package is the driver. Package check verifies a placement, explain gives the reasons for people,
// and result holds both and reads and writes their JSON.
//
// To judge an assignment from elsewhere, call [Check]; for a result file, [ReadClaim] and [Claim.Verify].
//
// To write an algorithm, fill in an [Algorithm]. Its [Job] brings the workers, the budget, the
// random numbers and the best placement so far.
package solve
