#!/usr/bin/env bash
# A Hub engine with the fault that its argument names. It notes its processes in `pids`, and what it
# is told in `heard`. In W:W46:B5, and one move later, each side has one move.
echo $$ >>pids
sleep 600 >/dev/null &
echo $! >>pids

fault=$1
answer=46-41
while read -r line; do
    echo "$line" >>heard
    case $fault:$line in
    dead:hub) exit 1 ;;
    mute:hub) ;;
    *:hub) echo wait ;;
    *:init) echo ready ;;
    *:pos\ pos=B* | *:pos\ b*) answer=5-10 ;;
    *:pos*) answer=46-41 ;;
    crash:go*) kill -SEGV $$ ;;
    flood:go*) yes info depth=1 ;;
    endless-line:go*) yes | tr -d '\n' ;;
    chatter:go*) while sleep 0.05; do echo info depth=1; done ;;
    illegal:go*) echo 'done move=1-50]' ;;
    moveless:go*) echo 'done' ;;
    waits-for-stop:stop) echo "done move=$answer" ;;
    hub1:go) printf 'info 9 9.5 -25 100 0.01 1.0 %s\nmove %s\n' "$answer" "$answer" ;;
    esac
done
# It does not leave when its input ends.
wait
