#!/bin/sh
# Starts a browser, and ends it once pagegate has let go of it, or has been killed.
#
# The arguments are the browser's folder and then its command. Standard output is the browser's
# pipe, and standard input ends when it is time. This shell leads a process group, which has all
# the browser's processes and no other.
folder=$1
shift
"$@" 3<&1 4>&1 < /dev/null > /dev/null &
exec > /dev/null
trap '' ALRM HUP INT PIPE TERM

read -r _
# This signal ends the processes that write to the folder, and spares the shell.
kill -s ALRM 0
wait
rm -rf -- "$folder" || rm -rf -- "$folder"
kill -s KILL 0
