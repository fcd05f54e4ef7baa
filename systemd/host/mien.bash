# shellcheck shell=bash
complete -o default -C mien mien
