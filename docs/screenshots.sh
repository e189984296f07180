#!/bin/sh
# Makes the README's pictures in docs/img: the console runs in tmux on a fresh demo store, and a real xterm draws it.
#
#   docs/screenshots.sh [BINARY]    by default ./console, which `make build` makes
#
# On Debian it needs: tmux xvfb xauth xterm x11-apps netpbm fonts-dejavu-core fonts-wqy-microhei
set -eu

docs=$(cd "$(dirname "$0")" && pwd)
console=$(realpath "${1:-$docs/../console}")

for tool in "$console" tmux xvfb-run xterm xwd xwdtopnm pnmquant pnmtopng; do
	command -v "$tool" >/dev/null || { echo "screenshots: $tool is missing: see the top of $0" >&2; exit 1; }
done
if [ -z "${SCREENSHOTS_IN_XVFB:-}" ]; then
	SCREENSHOTS_IN_XVFB=1 exec xvfb-run -a -s '-screen 0 1600x1000x24 -noreset' "$0" "$console"
fi

work=$(mktemp -d)
socket=$work/none
pane() { tmux -u -S "$socket" -f /dev/null "$@"; }
trap 'pane kill-server 2>/dev/null || true; rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

unset CI NO_COLOR TMUX CONSOLE_KEY_DIR CONSOLE_AGENT
export LANG=C.UTF-8 LC_ALL=C.UTF-8 CONSOLE_DATA="$work/store" CONSOLE_MODEL=builtin

# await COMMAND... repeats a command until it succeeds.
await() {
	for _ in $(seq 200); do
		"$@" && return
		sleep 0.1
	done
	echo "screenshots: gave up waiting for: $*" >&2
	pane capture-pane -p >&2
	exit 1
}

shows() { pane capture-pane -p | grep -qF -- "$1"; }
attached() { [ -n "$(pane list-clients)" ]; }

# press KEY... leaves a pause after each key, since the console takes a burst of them for a paste.
press() {
	for key; do
		pane send-keys -- "$key"
		sleep 0.3
	done
}

shoot() {
	await shows 'trail verified'
	sleep 0.5 # xterm doesn't say when it has drawn
	xwd -silent -nobdrs -name countersign | xwdtopnm 2>/dev/null >"$work/shot.ppm"
	pnmquant 256 "$work/shot.ppm" 2>/dev/null | pnmtopng -compression 9 >"$work/shot.png"
	mv "$work/shot.png" "$docs/img/$1.png"
	echo "docs/img/$1.png"
}

# open SIZE [COMMAND] replaces the window with a new one, in which the console has just started.
open() {
	pane kill-server 2>/dev/null || true
	wait
	size=$1 socket=$(mktemp -u "$work/tmux.XXXXXX")
	shift
	pane new-session -d -x "${size%x*}" -y "${size#*x}" env TERM=tmux-256color "$console" --as alex "$@" \; set status off
	xterm -T countersign -geometry "$size" -fa 'DejaVu Sans Mono' -fs 11 -b 12 -bg '#16181d' -fg '#dcdfe4' -tn xterm-256color \
		-xrm '*color2: #8cc570' -xrm '*color5: #d08ce8' -xrm '*color13: #d08ce8' -xrm '*color9: #f07178' -xrm '*color12: #6cb2f7' \
		-e tmux -u -S "$socket" attach &
	await attached
	await shows 'Nora Castellanos'
}

"$console" --as alex init --demo --shop parcels >/dev/null

open 140x36
press 3
await shows 'H-4 Refund'
await shows 'Their orders'
shoot holds

open 132x30
press Enter
await shows 'new thread'
press 'Where is my order?' Enter
await shows 'The tracking'
press 'One of the six tumblers has a chip in the rim. Can I get my money back for that one?' Enter
await shows 'H-17 waits'
"$console" --as alex approve H-17 --reason damaged >/dev/null
await shows 'Notice'
shoot chat

open 132x35 demo --shop parcels
press F7 F7 F7 F7 F5
await shows 'Withheld: “Order'
press F5
await shows 'Withheld: “Done'
press F5
await shows 'Withheld: “Good news'
shoot demo
