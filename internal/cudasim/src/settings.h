// The CUDASIM_ environment variables, which scripts/cudasim describes.
#pragma once

#include <atomic>
#include <cstdlib>
#include <sstream>
#include <string>

inline std::string setting(const char *name, const char *fallback) {
	const char *value = getenv(name);
	return value && *value ? value : fallback;
}

// A Fault is one kind of failure that CUDASIM_FAULT can ask for.
class Fault {
public:
	explicit Fault(const std::string &kind) {
		std::istringstream list(setting("CUDASIM_FAULT", ""));
		for (std::string entry; getline(list, entry, ',');) {
			if (entry == kind)
				always = true;
			else if (entry.starts_with(kind + ":"))
				only_call = atol(&entry[kind.size() + 1]);
		}
	}

	// strikes counts a call, and reports whether that call must fail.
	bool strikes() { return ++calls == only_call || always; }

private:
	bool always = false;
	long only_call = 0;
	std::atomic<long> calls = 0;
};
