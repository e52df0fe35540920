// The commands that the driver queues for the device, over a socket.
#pragma once

#include <cerrno>
#include <cstdint>
#include <sys/socket.h>

#include "abi.h"

constexpr int device_socket = 3; // the descriptor in the device's process
constexpr uint64_t page_size = 4096;

// Only read, load, find and wait have a reply, so the others are asynchronous.
enum class Op {
	map,    // size bytes at address
	unmap,  // the same
	write,  // to address, the size bytes that follow
	read,   // replies with size bytes from address
	copy,   // size bytes from operand to address
	fill,   // size bytes at address with operand
	load,   // the size bytes of text that follow, fusing if operand; replies with a module or 0
	find,   // in the module at address, the kernel whose name follows; replies with it or 0, and its argument count
	launch, // the kernel at address; the arguments follow
	crash,  // as a kernel that makes a stray access
	wait,   // replies with 0
};

struct Command {
	Op op;
	uint64_t address = 0, size = 0, operand = 0;
	cudasim::Dim grid = {}, block = {};
};

// send_all and receive_all return false once the other side has gone.

inline bool send_all(int socket, const void *data, size_t size) {
	for (size_t done = 0; done < size;) {
		ssize_t n = send(socket, static_cast<const char *>(data) + done, size - done, MSG_NOSIGNAL);
		if (n > 0)
			done += n;
		else if (errno != EINTR)
			return false;
	}
	return true;
}

inline bool receive_all(int socket, void *data, size_t size) {
	for (size_t done = 0; done < size;) {
		ssize_t n = recv(socket, static_cast<char *>(data) + done, size - done, 0);
		if (n > 0)
			done += n;
		else if (n == 0 || errno != EINTR)
			return false;
	}
	return true;
}
