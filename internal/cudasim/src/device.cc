// The simulated device: a process that carries out the driver's commands in order.
#include <csignal>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <link.h>
#include <map>
#include <poll.h>
#include <span>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "block.h"
#include "protocol.h"
#include "settings.h"

using namespace cudasim;

extern "C" void *__tls_get_addr(size_t module_and_offset[2]);

namespace {

struct Function {
	std::string name;
	const Kernel *kernel;
	void *module;
};

const char *activity = "a copy"; // or the running kernel's name

void receive(void *data, size_t size) {
	if (!receive_all(device_socket, data, size))
		_exit(0);
}

std::string receive_text(size_t size) {
	std::string text(size, 0);
	receive(text.data(), size);
	return text;
}

void reply(uint64_t word) { send_all(device_socket, &word, sizeof word); }

// pages returns the pages that an allocation touches.
std::span<char> pages(const Command &command) {
	uint64_t from = command.address / page_size * page_size;
	uint64_t to = (command.address + command.size + page_size - 1) / page_size * page_size;
	return {reinterpret_cast<char *>(from), to - from};
}

void map(std::span<char> memory) {
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
	if (mmap(memory.data(), memory.size(), PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
		perror("cudasim: cannot map device memory");
		exit(1);
	}
	memset(memory.data(), poison, memory.size());
}

// load compiles a module, unless an earlier process has. Each writes under a name of its own, then renames.
void *load(const std::string &text, bool fuses) {
	std::string flags = fuses ? "-O2 -mfma -ffp-contract=fast" : "-O1 -ffp-contract=off";
	std::string library = CUDASIM_DIR "/kernels/" + std::to_string(std::hash<std::string>()(flags + text)) + ".so";
	if (access(library.c_str(), R_OK) != 0) {
		std::string partial = library + "." + std::to_string(getpid()), source = partial + ".cc";
		std::ofstream(source) << text;
		setenv("source", source.c_str(), true);
		setenv("output", partial.c_str(), true);
		setenv("include", CUDASIM_DIR, true);
		std::string command = "g++ -std=c++17 -w -pipe -shared -fPIC -Wl,-Bsymbolic -fno-math-errno " + flags +
		                      R"( -fsanitize=alignment -fsanitize-undefined-trap-on-error -I"$include" -o "$output" "$source")";
		if (system(command.c_str()) != 0 || rename(partial.c_str(), library.c_str()) != 0)
			return nullptr;
		unlink(source.c_str());
	}
	void *module = dlopen(library.c_str(), RTLD_NOW);
	if (!module)
		fprintf(stderr, "cudasim: %s\n", dlerror());
	return module;
}

// The module's __shared__ variables are its thread-local storage.
void poison_shared_memory(void *module) {
	size_t module_and_offset[2] = {};
	if (dlinfo(module, RTLD_DI_TLS_MODID, module_and_offset) != 0 || module_and_offset[0] == 0)
		return;
	void *storage = __tls_get_addr(module_and_offset);
	auto visit = [](dl_phdr_info *info, size_t, void *storage) {
		for (const auto &segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
			if (info->dlpi_tls_data == storage && segment.p_type == PT_TLS)
				memset(storage, poison, segment.p_memsz);
		return 0;
	};
	dl_iterate_phdr(visit, storage);
}

struct Order {
	bool blocks_backwards, threads_backwards;
};

// Unless CUDASIM_ORDER fixes one, each kernel goes through the four orders in turn.
Order next_order(const Function &function) {
	static const std::string fixed = setting("CUDASIM_ORDER", "mixed");
	static std::map<const Kernel *, unsigned> launches;
	constexpr Order orders[] = {{true, false}, {false, true}, {true, true}, {false, false}};
	if (fixed == "forward" || fixed == "reverse")
		return {fixed == "reverse", fixed == "reverse"};
	unsigned &turn = launches.try_emplace(function.kernel, launches.size()).first->second;
	return orders[turn++ % std::size(orders)];
}

void launch(const Function &function, const Command &command) {
	std::vector<Word> arguments(function.kernel->argument_count);
	receive(arguments.data(), command.size);
	activity = function.name.c_str();
	Order order = next_order(function);
	Dim grid = position.grid_size = command.grid;
	position.block_size = command.block;
	uint64_t blocks = uint64_t(grid.x) * grid.y * grid.z;
	bool shared_memory_used = true;
	for (uint64_t turn = 0; turn < blocks; turn++) {
		uint64_t n = order.blocks_backwards ? blocks - 1 - turn : turn;
		position.block = {unsigned(n % grid.x), unsigned(n / grid.x % grid.y), unsigned(n / grid.x / grid.y)};
		if (shared_memory_used)
			poison_shared_memory(function.module);
		shared_memory_used = run_block(*function.kernel, arguments.data(), order.threads_backwards);
	}
	fflush(stdout);
	activity = "a copy";
}

void find(void *module, const std::string &name) {
	auto kernel = static_cast<const Kernel *>(dlsym(module, ("cudasim_kernel_" + name).c_str()));
	reply(kernel ? reinterpret_cast<uint64_t>(new Function{name, kernel, module}) : 0);
	reply(kernel ? kernel->argument_count : 0);
}

void execute(const Command &command) {
	void *address = reinterpret_cast<void *>(command.address);
	switch (command.op) {
	case Op::map: map(pages(command)); break;
	case Op::unmap: munmap(pages(command).data(), pages(command).size()); break;
	case Op::write: receive(address, command.size); break;
	case Op::read: send_all(device_socket, address, command.size); break;
	case Op::copy: memcpy(address, reinterpret_cast<void *>(command.operand), command.size); break;
	case Op::fill: memset(address, command.operand, command.size); break;
	case Op::load: reply(reinterpret_cast<uint64_t>(load(receive_text(command.size), command.operand))); break;
	case Op::find: find(address, receive_text(command.size)); break;
	case Op::launch: launch(*static_cast<Function *>(address), command); break;
	case Op::crash: _exit(1);
	case Op::wait: reply(0); break;
	}
}

void report_crash(int signal, siginfo_t *info, void *) {
	if (signal == SIGSEGV || signal == SIGBUS)
		dprintf(STDERR_FILENO, "cudasim: stray access at %p", info->si_addr);
	else
		dprintf(STDERR_FILENO, "cudasim: %s", signal == SIGFPE ? "undefined integer division" : "trap or misaligned access");
	dprintf(STDERR_FILENO, " in %s, block (%u, %u, %u), thread (%u, %u, %u)\n", activity, position.block.x, position.block.y,
	        position.block.z, position.thread.x, position.thread.y, position.thread.z);
	_exit(1);
}

void catch_crashes() {
	static char stack[1 << 16];
	stack_t alternate = {.ss_sp = stack, .ss_flags = 0, .ss_size = sizeof stack};
	sigaltstack(&alternate, nullptr);
	struct sigaction action = {};
	action.sa_sigaction = report_crash;
	action.sa_flags = SA_SIGINFO | SA_ONSTACK;
	for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
		sigaction(signal, &action, nullptr);
}

// Not even an endless kernel outlives the program that launched it.
void exit_with_host() {
	pollfd hangup = {.fd = device_socket, .events = POLLRDHUP, .revents = 0};
	while (poll(&hangup, 1, -1) < 1) {
	}
	_exit(0);
}

} // namespace

int main() {
	catch_crashes();
	std::thread(exit_with_host).detach();
	for (Command command;; execute(command))
		receive(&command, sizeof command);
}
