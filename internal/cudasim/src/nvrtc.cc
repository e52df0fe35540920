// The simulated libnvrtc. The real one judges each program; the image that comes back holds
// the source, for the device to compile.
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <nvrtc.h>

#include "image.h"
#include "settings.h"

struct _nvrtcProgram {
	nvrtcProgram real;
	std::string source;
	bool injected_failure = false;
	std::string cubin = "", ptx = "";
};

namespace {

constexpr char injected_log[] = "error: cudasim was told to fail this compilation\n";
Fault compile_fault("compile");

void *find_real(const char *name) {
	static void *library = dlopen(CUDASIM_REAL_NVRTC, RTLD_NOW | RTLD_LOCAL);
	void *function = library ? dlsym(library, name) : nullptr;
	if (!function) {
		fprintf(stderr, "cudasim: cannot find %s in %s\n", name, CUDASIM_REAL_NVRTC);
		abort();
	}
	return function;
}

#define REAL(name) reinterpret_cast<decltype(&name)>(find_real(#name))

// exports returns a line of C++ for each kernel that the real PTX defines.
std::string exports(nvrtcProgram real) {
	size_t size = 0;
	REAL(nvrtcGetPTXSize)(real, &size);
	std::string ptx(size, 0), lines;
	REAL(nvrtcGetPTX)(real, ptx.data());
	const std::string keyword = ".entry ";
	for (size_t at = 0; (at = ptx.find(keyword, at)) != ptx.npos;) {
		at += keyword.size();
		std::string name = ptx.substr(at, ptx.find('(', at) - at);
		if (!name.starts_with("_Z")) // only extern "C" kernels keep their names
			lines += "CUDASIM_EXPORT(" + name + ")\n";
	}
	return lines;
}

std::string encode(Image image, const std::string &text) {
	memcpy(image.magic, Image::expected_magic, sizeof image.magic);
	image.text_size = text.size();
	return std::string(reinterpret_cast<char *>(&image), sizeof image) + text + '\0';
}

nvrtcResult give_size(size_t *to, size_t size) {
	*to = size;
	return NVRTC_SUCCESS;
}

nvrtcResult give_bytes(char *to, const void *from, size_t size) {
	memcpy(to, from, size);
	return NVRTC_SUCCESS;
}

} // namespace

const char *nvrtcGetErrorString(nvrtcResult result) { return REAL(nvrtcGetErrorString)(result); }
nvrtcResult nvrtcVersion(int *major, int *minor) { return REAL(nvrtcVersion)(major, minor); }
nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return REAL(nvrtcGetNumSupportedArchs)(count); }
nvrtcResult nvrtcGetSupportedArchs(int *architectures) { return REAL(nvrtcGetSupportedArchs)(architectures); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names) {
	nvrtcProgram real;
	nvrtcResult result = REAL(nvrtcCreateProgram)(&real, source, name, header_count, headers, header_names);
	if (result == NVRTC_SUCCESS)
		*program = new _nvrtcProgram{real, source};
	return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
	nvrtcResult result = REAL(nvrtcDestroyProgram)(&(*program)->real);
	delete *program;
	*program = nullptr;
	return result;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options) {
	if ((program->injected_failure = compile_fault.strikes()))
		return NVRTC_ERROR_COMPILATION;
	if (nvrtcResult error = REAL(nvrtcCompileProgram)(program->real, option_count, options))
		return error;
	Image image = {};
	image.is_ptx = image.fuses = true;
	for (int i = 0; i < option_count; i++) {
		if (sscanf(options[i], "--gpu-architecture=sm_%d", &image.architecture) == 1)
			image.is_ptx = false;
		sscanf(options[i], "--gpu-architecture=compute_%d", &image.architecture);
		image.fuses &= strcmp(options[i], "--fmad=false") != 0;
	}
	std::string text = "#include \"kernel.h\"\n#line 1\n" + program->source + "\n" + exports(program->real);
	program->cubin = image.is_ptx ? "" : encode(image, text);
	image.is_ptx = true;
	program->ptx = encode(image, text);
	return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram p, size_t *size) { return give_size(size, p->cubin.size()); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram p, char *cubin) { return give_bytes(cubin, p->cubin.data(), p->cubin.size()); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram p, size_t *size) { return give_size(size, p->ptx.size()); }
nvrtcResult nvrtcGetPTX(nvrtcProgram p, char *ptx) { return give_bytes(ptx, p->ptx.data(), p->ptx.size()); }

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram p, size_t *size) {
	return p->injected_failure ? give_size(size, sizeof injected_log) : REAL(nvrtcGetProgramLogSize)(p->real, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram p, char *log) {
	return p->injected_failure ? give_bytes(log, injected_log, sizeof injected_log) : REAL(nvrtcGetProgramLog)(p->real, log);
}
