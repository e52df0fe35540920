// Behaviour runs the scene that its argument names. The scenes show what a
// translated program does besides computing: how it fails, allocates and rests.
package main

import "os"

var scenes = map[string]func(){
	"independent": wrongIndependent,
	"pure":        wrongPure,
	"private":     wrongPrivate,
	"honest":      honestIndependent,
	"crash":       crash,
	"exit":        exit,
	"short":       shortLoops,
	"idle":        idle,
	"placement":   placement,
	"greet":       func() { os.Stdout.WriteString("hello\n") },
}

func main() { scenes[os.Args[1]]() }
