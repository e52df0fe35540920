// Package opencl is the runtime's driver for OpenCL 1.2 and later. A build with the tag
// gopar_opencl uses it by itself: programs need not import it.
//
// It finds the system's ICD loader at run time, through purego, so a build needs neither cgo nor
// headers, and the program starts on a machine without OpenCL. Of the devices that the loader knows
// it takes a discrete GPU before an integrated one, and either before any other.
package opencl
