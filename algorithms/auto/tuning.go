package auto

// This file holds the constants of the search.

// Strategy and pace.
const (
	// From these sizes on, workers gain more by dividing a placement than by racing. Overload repair needs
	// long, unbroken runs, so for packing that comes later.
	largeVMs        = 2000
	largePackingVMs = 16000
	smallVMs        = 200 // up to which oscillation gains more than annealing

	// Temperatures, as shares of what a VM costs on average and of what its assignment does.
	hotShare, coldShare           = 0.02, 0.0002
	hotAssignment, coldAssignment = 0.35, 0.04
	hottestAssignment             = 0.5  // where a trade changes nothing else, however much hosts weigh
	hotScarceAssignment           = 0.03 // any warmer, and the many bad moves would use up the allowance

	// Work is counted in units of about a nanosecond.
	microsecond = 1000
	millisecond = 1000 * microsecond
	checkEvery  = 100 * microsecond

	// longestEpisode is an hour; it only keeps the growing length of an episode from overflowing.
	longestEpisode = 3_600_000 * millisecond
	shakes         = 8    // per episode
	coldAt         = 0.99 // the share of a run by which annealing is cold

	// blockHosts is how many hosts a member works on at a time, so that their VMs stay in its cache.
	blockHosts = 1024
	// leastHosts is how many a member needs to have moves to choose from.
	leastHosts = 32
	// mostCopies bounds members × VMs, and so the partition's memory.
	mostCopies = 16 << 20
	// blockWork is the work per VM that a block gets before the member goes on to the next.
	blockWork           = 10 * microsecond
	longestRun          = 64 // of neighboring hosts that are dealt together
	mostClosingFailures = 6  // that lengthen the wait for the next try

	// mostRegions bounds the searches that take turns; further regions share one.
	mostRegions = 256

	// mostSiteIndexes bounds the sites for which first fit keeps an index.
	mostSiteIndexes = 256
)

// Constructions.
const (
	mostEnumeratedVMs   = 24
	mostEnumeratedHosts = 64
	enumerationWork     = 20 * millisecond

	// mostBranchWork bounds the branching on host counts.
	mostBranchWork = 150 * millisecond
	// closeEnough is the gap to a bound, as a share of it, that is not worth more work on an LP.
	closeEnough                   = 1e-4
	roundingWindow, roundingSlide = 16, 8

	// Value correction ends after this many packings in all, or in a row without a better one.
	mostCorrections, mostIdleCorrections = 60, 8

	// fewSizes is up to how many different VMs the pattern LP is cheap whatever else holds.
	fewSizes = 64
	// fewHosts is up to how many active hosts a single one weighs enough to branch on.
	fewHosts = 50
	// mostPerHost is the mean number of VMs on a host beyond which patterns tell little more than volume does.
	mostPerHost = 7.5
	// quickEffort is the nodes per search for a pattern, except where a bound is at stake.
	quickEffort = 300
	mostEffort  = 100_000
	// settleRounds is the rounds of column generation after each step of a dive.
	settleRounds = 4
	// rootProgress is the share of the budget after which to dive, converged or not.
	rootProgress = 0.5
	// From these shares of the time on, the first dive makes do with one round for each step, then with none,
	// and then leaves the rest to first fit: unfinished, it would be worth nothing.
	hastyProgress, rushedProgress, lastProgress = 0.5, 0.85, 0.94
	dearestRound                                = 30 * millisecond
	// A step takes up to this share of the remaining hosts; the first dive is in a hurry.
	firstStride, laterStride = 0.08, 0.03
	diveNoise                = 0.1
	mostPatternTries         = 8  // VMs of a size, until rules let one onto the host
	groupSample              = 96 // from which the next group of a domain is chosen
)

// Overload repair.
const (
	// Past this many hosts per VM, the search may find out for itself.
	mostAskedHosts   = 2000
	closingDraws     = 24 // changes that are compared
	surplusWeight    = 30 // of a host's value against the ease of closing it
	mostValueDraws   = 6  // hosts, of which the best or worst value is taken
	weightStep       = 0.3
	weightDecay      = 0.25 // the share of its weight that a host loses while as many steps up are made as there are hosts
	fadeEvery        = 16   // steps up
	longestTabu      = 3    // steps
	fixedChargeShare = 0.12 // of the mean VM

	// These keep a step short however many VMs and hosts there are.
	binVMs         = 48
	contentedScan  = 1000 // swaps seen, after which any gain will do
	longestScan    = 30000
	leastGainShare = 1e-5 // of the overload; less may be rounding

	// mostBundled also keeps the sum of a bundle's demands from overflowing.
	mostBundled = 16
)

// Annealing.
const (
	// batch is the number of moves between looks at the clock and the temperature.
	batch = 128

	// The moves of each kind in a thousand; the rest vacate or wake a host.
	trades, pushes = 810, 185

	// componentTrades is how many of the trades take a component along, where there is one.
	componentTrades = 500

	// The last stretch accepts nothing worse.
	frozenFrom   = 0.98
	hopelessRise = 15 // temperatures; no larger rise is accepted

	// mostTakes is the VMs of the other host that a trade looks at.
	mostTakes = 24

	// mostInComponent is the size from which a component is better taken apart.
	mostInComponent   = 24
	mostReturned      = 3 // components, in return for one
	mostEvicted       = 4
	mostCarried       = 64   // VMs that one move takes along
	wakeSample        = 48   // VMs that a waking host is offered
	nearReach         = 6    // places in the order of proximity
	surchargePerSweep = 0.01 // its relative change
	surchargePerBatch = 0.03 // the same where moves are scarce, if all are unused
	spareMoveShare    = 0.01 // of the allowance, kept free while it is hot
	leastSpareMoves   = 6
	aimedTargets      = 48  // hosts that an aimed move compares
	mostMigrantDraws  = 64  // hosts on which to look for a VM that has migrated
	mostMisfitDraws   = 100 // VMs, of which the costliest is moved
)

// Oscillation.
const (
	priceRise      = 1.05 // of a penalty, per step while limits are passed
	priceFall      = 0.97
	mostViolated   = 2   // hosts, up to which it also explores
	tradePartners  = 5   // hosts with which one step tries trades
	mostShifts     = 200 // hosts on which it looks for room
	moveWeightStep = 0.1 // while too many VMs have migrated

	// A claim that loses its room often finds other room.
	claimShare = 0.3

	// anyExcess is charged for any excess, beside its size, so that excesses gather in few places.
	anyExcess        = 0.25
	penaltyStep      = 0.2 // of a weight
	penaltyFadeEvery = 32  // steps
	penaltyKept      = 0.9 // the share of a weight above 1 that a fading leaves
	mostTargets      = 48  // that are compared for a restart
	mostRerouted     = 12  // VMs of a claim, after a move
	mostRepackHosts  = 200 // among which a failure is routed by best fit
	mostRoutedAnew   = 12  // VMs of one failure
	leastTrials      = 50  // of a walk
	toleratedShare   = 0.1 // of a mean host's cost, by which a walk may go uphill
	trialWorkPerVM   = 2 * microsecond
	mostTrialVMs     = 60   // that lengthen a trial
	mostDoublings    = 6    // of its length
	mostCutTries     = 12   // to give a placement a plan
	kickDraws        = 12   // changes of hosts that a kick compares, on average
	mostEmptied      = 3    // hosts, by a kick that changes none
	shakeDraws       = 200  // changes that a shake compares
	reliefSizeShare  = 1e-3 // lets the size of a VM break ties
)
