package cuda

// scanTiles is the part of a program with scans that is the same for every loop. It follows what scanProgram prints.
const scanTiles = `
#define TILE (ITEMS * BLOCK_SIZE)
#define LANE (THREAD % 32)
#define WARP (THREAD / 32)
// A warp for each level of the tree, and one to spare. That is enough for 2^35 tiles.
#define LEVELS (WARPS - 1)
#define WORDS ((sizeof(Running) + 3) / 4)
typedef union { Running value; u32 words[WORDS]; } Words;

typedef struct {
	Running items[TILE + 1], warps[WARPS], levels[WARPS], posted[BLOCK_SIZE];
	u32 ticket;
} Board;

#ifdef __CUDACC__
#define GLOBAL_BARRIER __syncthreads()
#define WARP_BARRIER __syncwarp()
// Returns the x of the thread that is span further back in the warp, if there is one.
DEVICE Running shiftUp(LOCAL Board *board, Running x, u32 span) {
	Words parts = {x};
	for (u32 i = 0; i < WORDS; i++) parts.words[i] = __shfl_up_sync(0xffffffffu, parts.words[i], span);
	return parts.value;
}
#else
#define GLOBAL_BARRIER barrier(CLK_GLOBAL_MEM_FENCE)
#define WARP_BARRIER BARRIER
DEVICE Running shiftUp(LOCAL Board *board, Running x, u32 span) {
	board->posted[THREAD] = x;
	BARRIER;
	x = board->posted[LANE < span ? THREAD : THREAD - span];
	BARRIER;
	return x;
}
#endif

// Joins the x of each lane up to the thread's own: from left to right if that shows.
DEVICE Running scanWarp(LOCAL Board *board, Running x) {
#if ROUNDS
	board->posted[THREAD] = x;
	WARP_BARRIER;
	x = noTerm();
	#pragma unroll
	for (u32 lane = 0; lane < 32; lane++) {
		const Running next = board->posted[WARP * 32 + lane];
		if (lane <= LANE) x = join(x, next);
	}
	WARP_BARRIER;
#else
	#pragma unroll
	for (u32 span = 1; span < 32; span *= 2) {
		const Running earlier = shiftUp(board, x, span);
		if (LANE >= span) x = join(earlier, x);
	}
#endif
	return x;
}

// The tree has the nodes whose tiles all precede the last. As in a heap, a level of n starts at n, which leaves 0 to the ticket.
DEVICE volatile GLOBAL u64 *nodeAt(GLOBAL u64 *tree, u32 tiles, u32 level, u32 node) {
	return tree + (u64)(((tiles - 1) >> 5 * level) + node) * WORDS;
}

// Each word has 32 bits of the value and a bit that says so, and thus needs no fence.
DEVICE void putNode(volatile GLOBAL u64 *node, Running x) {
	Words parts = {x};
	for (u32 i = 0; i < WORDS; i++) node[i] = (u64)1 << 32 | parts.words[i];
}

// Waits until the node is there.
DEVICE Running getNode(volatile GLOBAL u64 *node) {
	Words parts;
	for (;;) {
		u64 all = ~(u64)0;
		for (u32 i = 0; i < WORDS; i++) {
			const u64 word = node[i];
			parts.words[i] = (u32)word;
			all &= word;
		}
		if (all >> 32 != 0) return parts.value;
#if __CUDA_ARCH__ >= 700
		__nanosleep(100); // or the readers of a node would hold up its writer
#endif
	}
}

// Leaves in lane 31 the join of a node's earlier siblings, and of own if the node is the last of them all.
DEVICE Running joinSiblings(LOCAL Board *board, GLOBAL u64 *tree, u32 tiles, u32 level, u32 node, Running own) {
	if (LANE < node % 32) own = getNode(nodeAt(tree, tiles, level, node - node % 32 + LANE));
	return scanWarp(board, LANE < node % 32 || LANE == 31 ? own : noTerm());
}

// Runs a statement for each item of the thread that exists. Only the last tile pays for that test.
#define ALL_ITEMS _Pragma("unroll") for (u32 item = 0; item < ITEMS; item++)
#define PLACE (item * BLOCK_SIZE + THREAD)
#define ITERATION ((u64)tile * TILE + THREAD + item * BLOCK_SIZE)
#define EACH_ITEM(statement) \
	if (ITEMS > 1 && !isLastTile) { \
		const bool isLast = false; \
		ALL_ITEMS statement; \
	} else { \
		const u32 left = isLastTile ? (u32)(count0 - (u64)tile * TILE) : TILE + 1; \
		ALL_ITEMS if (PLACE < left) { const bool isLast = PLACE + 1 == left; statement; } \
	}

// What precedes a thread's run in its warp, what precedes the warp in the tile, and the tile's total.
typedef struct { Running inWarp, inTile, total; } Offsets;

// Neighbouring threads make the terms of neighbouring iterations, and then each joins a run of ITEMS of those.
DEVICE void scanTerms(PARAMETERS(), LOCAL Board *board, u32 tile, bool isLastTile, Loaded *loaded, Offsets *found, const bool checked) {
	Running own[ITEMS];
	ALL_ITEMS own[item] = noTerm();
	EACH_ITEM(loaded[item] = loadAhead(ARGUMENTS, ITERATION, checked))
	EACH_ITEM(own[item] = makeTerm(ARGUMENTS, ITERATION, loaded[item], checked))
	ALL_ITEMS board->items[PLACE] = own[item];
	BARRIER;
	Running run = noTerm();
	ALL_ITEMS run = join(run, board->items[THREAD * ITEMS + item]);
	run = scanWarp(board, run);
	if (LANE == 31) board->warps[WARP] = run;
	found->inWarp = shiftUp(board, run, 1);
	found->inTile = found->total = noTerm();
	if (LANE == 0) found->inWarp = noTerm();
	BARRIER;
	#pragma unroll
	for (u32 warp = 0; warp < WARPS; warp++) {
		if (warp == WARP) found->inTile = found->total;
		found->total = join(found->total, board->warps[warp]);
	}
}

// Puts in the place of each term the value before it, and after the last the value that follows.
// Where joins round, each value takes its offsets one by one, from the nearest outwards. The end of
// a run, a warp or a node is then exactly the start of the next, and a sum of positive terms never falls.
DEVICE void makePrefixes(LOCAL Board *board, u32 tile, Offsets offsets, Running start) {
	Running values[ITEMS + 1], base = noTerm();
	values[0] = noTerm();
	ALL_ITEMS values[item + 1] = join(values[item], board->items[THREAD * ITEMS + item]);
#if ROUNDS
#define PREPEND(offset) { const Running x = offset; values[0] = join(x, values[0]); ALL_ITEMS values[item + 1] = join(x, values[item + 1]); }
#else
#define PREPEND(offset) base = join(offset, base);
#endif
	PREPEND(offsets.inWarp)
	PREPEND(offsets.inTile)
	#pragma unroll 1
	for (u32 level = 0, node = tile; node > 0; level++, node /= 32) PREPEND(board->levels[level])
	base = join(start, base);
	ALL_ITEMS board->items[THREAD * ITEMS + item] = join(base, values[item]);
	if (THREAD == BLOCK_SIZE - 1) board->items[TILE] = join(base, values[ITEMS]);
}

DEVICE Totals runTile(PARAMETERS(), LOCAL Board *board, const bool checked) {
	u32 tile = BLOCK;
#ifdef __CUDACC__
	// Tiles go to blocks in the order in which those start, so none waits for one that has not.
	if (inOnePass) {
		if (THREAD == 0) board->ticket = atomicAdd((u32 *)tree, 1);
		BARRIER;
		tile = board->ticket;
	}
#endif
	const bool isLastTile = tile + 1 == (u32)tiles;
	Loaded loaded[ITEMS];
	Offsets offsets;
	scanTerms(ARGUMENTS, board, tile, isLastTile, loaded, &offsets, checked);
#ifdef __CUDACC__
	// The spare warp adds the tile to the tree, and each node that the tile completes.
	if (inOnePass && WARP == LEVELS && !isLastTile) {
		Running total = offsets.total;
		for (u32 level = 0, node = tile;; level++, node /= 32) {
			if (LANE == 31) putNode(nodeAt(tree, (u32)tiles, level, node), total);
			if (node % 32 != 31) break;
			total = joinSiblings(board, tree, (u32)tiles, level, node, total);
		}
	}
#endif
	const Running siblings = joinSiblings(board, tree, (u32)tiles, WARP, (u32)((u64)tile >> 5 * WARP), noTerm());
	if (LANE == 31) board->levels[WARP] = siblings;
	BARRIER;
	makePrefixes(board, tile, offsets, startValue(ARGUMENTS));
	BARRIER;
	Totals totals = startTotals(ARGUMENTS);
	EACH_ITEM(totals = runIteration(ARGUMENTS, ITERATION, loaded[item], board->items[PLACE], board->items[PLACE + 1], isLast, totals, checked))
	return totals;
}

DEVICE void clearTree(GLOBAL u64 *tree, u32 tiles) {
	const u64 word = (u64)BLOCK * BLOCK_SIZE + THREAD;
	if (word < (u64)2 * tiles * WORDS) tree[word] = 0;
}

DEVICE void fillLeaf(PARAMETERS(), LOCAL Board *board) {
	Loaded loaded[ITEMS];
	Offsets offsets;
	scanTerms(ARGUMENTS, board, BLOCK, false, loaded, &offsets, true);
	if (THREAD == 0) putNode(nodeAt(tree, (u32)tiles, 0, BLOCK), offsets.total);
}

// One block makes all the nodes above the leaves, each in a warp.
DEVICE void fillParents(LOCAL Board *board, GLOBAL u64 *tree, u32 tiles) {
	for (u32 level = 1, parents = (tiles - 1) / 32; parents > 0; level++, parents /= 32) {
		for (u32 first = 0; first < parents; first += WARPS) {
			const u32 node = minU32(first + WARP, parents - 1); // a spare warp must reach the barriers too
			const Running total = scanWarp(board, getNode(nodeAt(tree, tiles, level - 1, node * 32 + LANE)));
			if (LANE == 31 && first + WARP < parents) putNode(nodeAt(tree, tiles, level, node), total);
		}
		GLOBAL_BARRIER;
	}
}
`
