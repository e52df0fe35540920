// A block's threads are fibres. Each warp runs as far ahead as it may, up to the next
// __syncthreads, so that a missing barrier gives a wrong answer in one order or the other.
#include "block.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <sys/mman.h>
#include <vector>

using namespace cudasim;

// switch_stack saves the caller in *from and resumes to. swapcontext would make a system call each time.
extern "C" void switch_stack(void **from, void *to);
asm(R"(
	.pushsection .text
switch_stack:
	push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
	mov %rsp, (%rdi)
	mov %rsi, %rsp
	pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
	ret
	.popsection
)");

Position cudasim::position;

namespace {

constexpr size_t max_threads = 1024, stack_size = 1 << 20, guard_size = 4096;

enum class State { fresh, ready, at_warp_barrier, at_block_barrier, done };

struct Thread {
	State state;
	Dim index;
	void *stack_pointer;
	// What it brings to a barrier, and what it takes away.
	Word value;
	unsigned mask, source_lane;
	Exchange outcome;
};

const Kernel *kernel;
const Word *arguments;
std::vector<Thread> threads;
Thread *running;
int turn_step; // from a thread to the next: 1 or -1
bool synchronised;
unsigned block_votes;
void *scheduler;

[[noreturn]] void fail(const char *why) {
	fprintf(stderr, "cudasim: %s, in block (%u, %u, %u)\n", why, position.block.x, position.block.y, position.block.z);
	exit(1);
}

void select(Thread &thread) {
	running = &thread;
	position.thread = thread.index;
	position.lane = (&thread - threads.data()) % warp_size;
}

void suspend(State state) {
	running->state = state;
	synchronised |= state != State::done;
	switch_stack(&running->stack_pointer, scheduler);
}

// Until a thread of the block waits, the next simply takes over its fibre.
void fibre_main() {
	const Thread *last = turn_step > 0 ? &threads.back() : &threads.front();
	for (;; select(running[turn_step])) {
		kernel->run(arguments);
		if (synchronised || running == last)
			suspend(State::done);
		running->state = State::done;
	}
}

// new_fibre returns a stack from which switch_stack enters fibre_main.
void *new_fibre(size_t number) {
	static char *stacks[max_threads];
	if (!stacks[number]) {
		void *memory = mmap(nullptr, stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
		if (memory == MAP_FAILED || mprotect(memory, guard_size, PROT_NONE) != 0)
			fail("no memory for a thread's stack");
		stacks[number] = static_cast<char *>(memory);
	}
	// Staggered tops keep the stacks out of each other's cache sets.
	auto top = reinterpret_cast<void **>(stacks[number] + stack_size - number % 64 * 64);
	constexpr int saved_registers = 6;
	top[-2] = reinterpret_cast<void *>(fibre_main);
	return top - 2 - saved_registers;
}

// meet releases the lanes that wait with the given mask, if all of them have come.
bool meet(std::span<Thread> warp, unsigned mask) {
	unsigned present = 0, ballot = 0;
	for (unsigned lane = 0; lane < warp.size(); lane++) {
		const Thread &thread = warp[lane];
		if (!(mask >> lane & 1) || thread.state == State::done)
			continue;
		if (thread.state != State::at_warp_barrier || thread.mask != mask)
			return false;
		present |= 1u << lane;
		ballot |= unsigned(thread.value != 0) << lane;
	}
	for (unsigned lane = 0; lane < warp.size(); lane++) {
		if (Thread &thread = warp[lane]; present >> lane & 1) {
			bool defined = present >> thread.source_lane & 1;
			thread.outcome = {defined ? warp[thread.source_lane].value : ~Word(0) / 0xff * poison, ballot};
			thread.state = State::ready;
		}
	}
	return true;
}

// run_warp returns when each lane is done or at the block's barrier.
void run_warp(std::span<Thread> warp) {
	for (;;) {
		for (size_t turn = 0; turn < warp.size(); turn++) {
			Thread &thread = warp[turn_step > 0 ? turn : warp.size() - 1 - turn];
			if (thread.state == State::fresh)
				thread.stack_pointer = new_fibre(&thread - threads.data());
			else if (thread.state != State::ready)
				continue;
			select(thread);
			switch_stack(&scheduler, thread.stack_pointer);
		}
		bool waiting = false, released = false;
		for (const Thread &thread : warp) {
			if (thread.state == State::at_warp_barrier) {
				waiting = true;
				released |= meet(warp, thread.mask);
			}
		}
		if (!waiting)
			return;
		if (!released)
			fail("a warp waits for a lane that never comes");
	}
}

bool release_block() {
	bool released = false;
	block_votes = 0;
	for (Thread &thread : threads) {
		if (thread.state == State::at_block_barrier) {
			block_votes += thread.value;
			thread.state = State::ready;
			released = true;
		}
	}
	return released;
}

void create_threads(Dim size) {
	threads.resize(size.x * size.y * size.z);
	Thread *thread = threads.data();
	for (unsigned z = 0; z < size.z; z++)
		for (unsigned y = 0; y < size.y; y++)
			for (unsigned x = 0; x < size.x; x++, thread++)
				thread->state = State::fresh, thread->index = {x, y, z};
}

} // namespace

unsigned cudasim::sync_block(bool vote) {
	running->value = vote;
	suspend(State::at_block_barrier);
	return block_votes;
}

Exchange cudasim::sync_warp(unsigned mask, Word value, unsigned source_lane) {
	if (!(mask >> position.lane & 1))
		fail("a lane is missing from its own mask");
	running->mask = mask, running->value = value, running->source_lane = source_lane;
	suspend(State::at_warp_barrier);
	return running->outcome;
}

bool run_block(const Kernel &block_kernel, const Word *block_arguments, bool backwards) {
	kernel = &block_kernel, arguments = block_arguments;
	turn_step = backwards ? -1 : 1;
	synchronised = false;
	create_threads(position.block_size);
	size_t warps = (threads.size() + warp_size - 1) / warp_size;
	do {
		for (size_t turn = 0; turn < warps; turn++) {
			size_t first = (backwards ? warps - 1 - turn : turn) * warp_size;
			run_warp({&threads[first], std::min<size_t>(warp_size, threads.size() - first)});
			if (!synchronised)
				return false; // one fibre has run every thread
		}
	} while (release_block());
	return true;
}
