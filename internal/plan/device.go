package plan

// Device is the plan of a loop for a device.
type Device struct{}
