// Prints, as JSON, what a CUDA program will find when it starts. It needs no toolkit to build.
#include <dlfcn.h>
#include <stdio.h>

static void describe_driver(void *driver) {
	int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
	int (*init)(unsigned) = dlsym(driver, "cuInit");
	int (*get_device)(int *, int) = dlsym(driver, "cuDeviceGet");
	int (*get_error_name)(int, const char **) = dlsym(driver, "cuGetErrorName");
	int version = 0, device;
	if (!get_version || !init || !get_device || !get_error_name || get_version(&version) != 0)
		return;
	printf("\"Driver\": %d, ", version / 1000);

	int error = init(0);
	if (error == 0)
		error = get_device(&device, 0);
	const char *name = NULL;
	if (error != 0 && get_error_name(error, &name) == 0)
		printf("\"GPUError\": \"%s\", ", name);
	else if (error != 0)
		printf("\"GPUError\": \"error %d\", ", error);
}

int main(void) {
	printf("{");
	void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
	if (driver)
		describe_driver(driver);
	printf("\"OldestNVRTC\": %d}\n", dlopen("libnvrtc.so.12", RTLD_LAZY) ? 12 : dlopen("libnvrtc.so.13", RTLD_LAZY) ? 13 : 0);
	return 0;
}
