#!/usr/bin/env bash
# A DamExchange follower on the loopback port of its first argument. It accepts each game, at once
# ends it with the message of its second, and notes what it is told in `heard`.
exec 3<>"/dev/tcp/127.0.0.1/$1"
while IFS= read -r -d '' -u 3 message; do
    echo "$message" >>heard
    [[ $message != R* ]] || printf 'A%-32s0\0%s\0' mock "$2" >&3
done
