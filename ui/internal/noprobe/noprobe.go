// Package noprobe stops Bubble Tea's init from asking the terminal for its background colour. A terminal that doesn't
// answer would stall every command for five seconds and lose what was typed.
//
// Go runs inits in import path order where dependencies allow, and countersign sorts before github.com.
package noprobe

import "github.com/charmbracelet/lipgloss"

// The value is never used: the console draws in the terminal's own 16 colours.
func init() { lipgloss.SetHasDarkBackground(true) }
