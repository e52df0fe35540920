//go:build gopar

package main

const translated = true
